// sqlite.h - One SQLite connection, with checked results and cached statements.
#pragma once
#include "storage/records/basics.h"

#include <memory>
#include <stdexcept>
#include <unordered_map>

struct sqlite3;
struct sqlite3_stmt;

namespace culprit {

struct StorageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Blob {
  std::string_view bytes;
};

/// A running statement. Columns are read from left to right.
class Rows {
public:
  explicit Rows(sqlite3_stmt *statement) : statement_(statement) {}

  bool next();

  template <class T> T take() {
    T value{};
    read(value);
    return value;
  }
  template <class... T> void into(T &...values) { (read(values), ...); }

  /// The result of `make(*this)` for every row.
  template <class Make> auto all(Make make) {
    std::vector<decltype(make(*this))> values;
    while (next())
      values.push_back(make(*this));
    return values;
  }
  template <class Make> auto first(Make make) -> std::optional<decltype(make(*this))> {
    if (!next())
      return std::nullopt;
    return make(*this);
  }
  template <class T> std::vector<T> column() {
    return all([](Rows &row) { return row.take<T>(); });
  }
  /// The first column of the first row; nothing if that is NULL or there is no row.
  template <class T> std::optional<T> value() {
    return next() ? take<std::optional<T>>() : std::nullopt;
  }

private:
  friend class Db;
  void bind(std::nullopt_t);
  void bind(std::int64_t value);
  void bind(double value);
  void bind(std::string_view value);
  void bind(Blob value);
  template <std::integral T> void bind(T value) { bind(static_cast<std::int64_t>(value)); }
  template <NamedEnum E> void bind(E value) { bind(to_string(value)); }
  template <class T> void bind(const std::optional<T> &value) {
    value ? bind(*value) : bind(std::nullopt);
  }

  bool skip_null();
  void read(std::int64_t &value);
  void read(double &value);
  void read(std::string &value);
  template <std::integral T> void read(T &value) { value = static_cast<T>(take<std::int64_t>()); }
  template <NamedEnum E> void read(E &value) { value = parse_enum<E>(take<std::string>()).value(); }
  template <class T> void read(std::optional<T> &value) {
    value = skip_null() ? std::nullopt : std::optional<T>(take<T>());
  }

  struct Reset {
    void operator()(sqlite3_stmt *statement) const;
  };
  std::unique_ptr<sqlite3_stmt, Reset> statement_;
  int parameter_ = 0, column_ = 0;
};

class Db {
public:
  explicit Db(const std::string &path);

  /// Values reach SQLite only as bound parameters.
  template <class... Args> Rows query(const std::string &sql, const Args &...args) {
    Rows rows(prepare(sql));
    (rows.bind(args), ...);
    return rows;
  }
  template <class... Args> void run(const std::string &sql, const Args &...args) {
    query(sql, args...).next();
  }
  /// Runs an INSERT and returns the new row's id.
  template <class... Args> Id insert(const std::string &sql, const Args &...args) {
    run(sql, args...);
    return last_id();
  }
  void run_script(const std::string &sql);
  /// Abandons the open transaction, if SQLite has not already done so after an error.
  void roll_back() noexcept;

private:
  sqlite3_stmt *prepare(const std::string &sql);
  Id last_id();

  struct Close {
    void operator()(sqlite3 *db) const;
    void operator()(sqlite3_stmt *statement) const;
  };
  std::unique_ptr<sqlite3, Close> handle_;
  std::unordered_map<std::string, std::unique_ptr<sqlite3_stmt, Close>> statements_;
};

} // namespace culprit

// new_file.h - A file that appears whole or not at all, for its owner alone, and replaces none.
#pragma once
#include <filesystem>

namespace culprit {

/// For one at a time, since SIGINT, SIGTERM and SIGHUP are made to remove its draft.
class NewFile {
public:
  /// Makes an empty draft beside `target`. Throws std::runtime_error with the cause.
  explicit NewFile(std::filesystem::path target);
  NewFile(const NewFile &) = delete;
  NewFile &operator=(const NewFile &) = delete;
  ~NewFile();

  const std::string &draft() const { return draft_; }
  /// Gives the draft its name. Both are on disk when this returns.
  void publish();
  /// Removes the draft, and the journal that SQLite keeps beside it. Safe in a signal handler.
  void discard() const;

private:
  [[noreturn]] void fail(int error) const;
  void sync(const std::filesystem::path &path) const;

  std::filesystem::path target_;
  std::string draft_, journal_;
};

} // namespace culprit

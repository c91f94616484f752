// failure_list.h - Counts each failure once, however often the log tells of it.
//
// lit names a test up to three times, every source that includes a bad header repeats its error,
// and a GoogleTest shard fails under one name while its cases are listed under others.
#pragma once
#include "parsers/failure.h"
#include "parsers/parse_limits.h"

#include <unordered_map>
#include <unordered_set>

namespace culprit::parsing {

class FailureList {
public:
  explicit FailureList(const ParseLimits &limits) : limits_(limits) {}

  /// Whether the test's output would add anything.
  bool wants_output(std::string_view test) const;

  void add_test(Failure failure, bool has_output);
  void add_shard(const std::string &shard, std::vector<Failure> cases);
  /// A failure made from an entry in one of lit's lists.
  void add_listed(Failure failure);
  /// A failure that has no test's name.
  void add_other(Failure failure);

  /// Gives the worker's exit code to the failures since the last one, tests aside.
  void end_command(std::int64_t exit_code);

  bool empty() const { return failures_.empty(); }
  bool truncated() const { return truncated_; }
  std::vector<Failure> take();

private:
  struct Note {
    bool has_output = false, listed = false, dropped = false;
  };
  struct Shard {
    std::string name;
    size_t first = 0, end = 0; ///< Its cases in `failures_`.
  };

  bool append(Failure failure, Note note);
  bool fit(Failure &failure);
  void settle_shards();
  void name_anonymous_tests();

  ParseLimits limits_;
  std::vector<Failure> failures_;
  std::vector<Note> notes_; ///< One for each failure.
  std::vector<Shard> shards_;
  std::unordered_map<size_t, size_t> tests_; ///< By the hash of the name.
  std::unordered_set<size_t> others_;
  size_t bytes_ = 0, command_start_ = 0;
  bool truncated_ = false;
};

} // namespace culprit::parsing

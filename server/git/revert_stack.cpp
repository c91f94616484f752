#include "server/git/revert_stack.h"

#include "server/git/file_merger.h"

#include <set>

namespace culprit {
namespace {

/// Indexes into the line of commits, newest first.
using Stack = std::set<size_t, std::greater<>>;

struct Conflict {
  size_t commit = 0;
  std::string path;
};

class Search {
public:
  Search(const Repository &repository, Snapshots &snapshots, const std::vector<std::string> &line,
         ChangedPaths &paths, const RevertLimits &limits)
      : repository_(repository), snapshots_(snapshots), line_(line), paths_(paths), limits_(limits),
        merger_(snapshots, limits.merged_bytes) {}

  RevertStack run() {
    if (paths_of(0).empty())
      return {};
    if (is_undone())
      return {RevertCheck::Reverted};
    Stack stack = grow();
    try {
      prune(stack);
      stack = smallest_below(std::min(stack.size(), limits_.stacked + 2)).value_or(stack);
    } catch (const TooMuchWork &) { // NOLINT(bugprone-empty-catch): the stack so far is clean.
    }
    if (stack.size() > limits_.stacked + 1)
      return {RevertCheck::Tangled};
    return {RevertCheck::Clean, {stack.begin(), stack.end()}};
  }

private:
  template <class T> static T present(std::optional<T> value) {
    if (!value)
      throw AbsentObject();
    return std::move(*value);
  }

  /// Sorted.
  const std::vector<std::string> &paths_of(size_t commit) {
    if (const auto found = paths_.find(line_[commit]); found != paths_.end())
      return found->second;
    Changes changes = repository_.changed_files(line_[commit]);
    if (!changes.known)
      throw AbsentObject();
    std::vector<std::string> &paths = paths_[line_[commit]];
    for (FileChange &file : changes.files)
      paths.push_back(std::move(file.path));
    std::ranges::sort(paths);
    return paths;
  }

  bool touches(size_t commit, const std::string &path) {
    return std::ranges::binary_search(paths_of(commit), path);
  }

  const FileVersion &after(size_t commit, const std::string &path) {
    return version(line_[commit], path);
  }

  FileVersion before(size_t commit, const std::string &path) {
    if (commit > 0)
      return after(commit - 1, path);
    const std::optional<std::string> parent = repository_.first_parent(line_.front());
    return parent ? version(*parent, path) : FileVersion();
  }

  const FileVersion &version(const std::string &sha, const std::string &path) {
    const auto [entry, fresh] = versions_.try_emplace(sha + path);
    if (fresh)
      entry->second = present(snapshots_.find(sha, path));
    return entry->second;
  }

  /// Reverts the stack in one file as it was at `tip`. Returns the commit that conflicts.
  std::optional<size_t> conflict_in(const Stack &stack, const std::string &path, size_t tip) {
    FileVersion current = after(tip, path);
    for (const size_t commit : stack) {
      if (++steps_ > limits_.steps)
        throw TooMuchWork();
      if (commit > tip || !touches(commit, path))
        continue;
      const std::optional<FileVersion> merged =
          merger_.merge(after(commit, path), current, before(commit, path));
      if (!merged)
        return commit;
      current = *merged;
    }
    return std::nullopt;
  }

  std::optional<Conflict> first_conflict(const Stack &stack) {
    std::set<std::string_view> tried;
    for (const size_t commit : stack)
      for (const std::string &path : paths_of(commit))
        if (tried.insert(path).second)
          if (const std::optional<size_t> at = conflict_in(stack, path, line_.size() - 1))
            return Conflict{*at, path};
    return std::nullopt;
  }

  /// Whether reverting the commit would change nothing.
  bool is_undone() {
    return std::ranges::all_of(paths_of(0), [&](const std::string &path) {
      const FileVersion &now = after(line_.size() - 1, path);
      return merger_.merge(after(0, path), now, before(0, path)) == now;
    });
  }

  /// The commits that can be in the way. Any clean stack that holds `stack` holds one of them.
  std::vector<size_t> blockers(const Stack &stack, const Conflict &conflict) {
    if (line_.size() > limits_.later_commits + 1)
      throw TooMuchWork();
    std::vector<size_t> found;
    for (size_t later = conflict.commit + 1; later < line_.size(); ++later)
      if (!stack.contains(later) && touches(later, conflict.path))
        found.push_back(later);
    return found;
  }

  /// A commit before which the revert had no such conflict, and after which it has.
  size_t turning_point(const Stack &stack, const Conflict &conflict) {
    const std::vector<size_t> suspects = blockers(stack, conflict);
    if (suspects.empty()) // A folder took the file's place.
      throw TooMuchWork();
    return *std::partition_point(suspects.begin(), std::prev(suspects.end()), [&](size_t tip) {
      const std::optional<size_t> at = conflict_in(stack, conflict.path, tip);
      return !at || *at < conflict.commit;
    });
  }

  /// A clean stack, found by clearing one conflict at a time.
  Stack grow() {
    const size_t hopeless = 4 * (limits_.stacked + 1);
    Stack stack = {0};
    while (const std::optional<Conflict> conflict = first_conflict(stack)) {
      if (stack.size() > hopeless)
        throw TooMuchWork();
      stack.insert(turning_point(stack, *conflict));
    }
    return stack;
  }

  /// Drops the commits that a clean stack does not need.
  void prune(Stack &stack) {
    for (const size_t commit : Stack(stack)) {
      Stack fewer = stack;
      fewer.erase(commit);
      if (commit > 0 && !first_conflict(fewer))
        stack = std::move(fewer);
    }
  }

  /// Tries stacks in order of size, since dropping commits one by one can miss the smallest.
  std::optional<Stack> smallest_below(size_t bound) {
    std::set<Stack> stacks = {{0}};
    for (size_t size = 1; size < bound; ++size) {
      std::set<Stack> larger;
      for (const Stack &stack : stacks) {
        const std::optional<Conflict> conflict = first_conflict(stack);
        if (!conflict)
          return stack;
        if (size + 1 == bound)
          continue;
        for (const size_t blocker : blockers(stack, *conflict)) {
          Stack grown = stack;
          grown.insert(blocker);
          steps_ += grown.size();
          larger.insert(std::move(grown));
        }
      }
      stacks = std::move(larger);
    }
    return std::nullopt;
  }

  const Repository &repository_;
  Snapshots &snapshots_;
  const std::vector<std::string> &line_;
  ChangedPaths &paths_;
  const RevertLimits &limits_;
  FileMerger merger_;
  std::unordered_map<std::string, FileVersion> versions_; ///< By hash and path.
  size_t steps_ = 0;
};

} // namespace

RevertStack find_revert_stack(const Repository &repository, Snapshots &snapshots,
                              const std::vector<std::string> &line, ChangedPaths &paths,
                              const RevertLimits &limits) try {
  return Search(repository, snapshots, line, paths, limits).run();
} catch (const TooMuchWork &) {
  return {RevertCheck::Tangled};
} catch (const AbsentObject &) {
  return {};
} catch (const GitError &) {
  return {};
}

} // namespace culprit

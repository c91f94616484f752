// worker_paths.h - Translates the paths of a worker into those of a checkout.
#pragma once
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace culprit {

/// Whether the failing revision has a file or folder at this path.
using HasPath = std::function<bool(const std::string &)>;

/// `path` as seen from `folder`, normalized, with a leading slash.
std::string resolve_path(std::string_view folder, std::string_view path);

/// The rest of `path` below `folder`, from its slash on. Both are resolved.
std::optional<std::string_view> path_below(std::string_view folder, std::string_view path);

/// The longest end of a log's `path` that the repository has, with `suffix` appended.
std::optional<std::string> find_in_repository(std::string_view path, const HasPath &has_path,
                                              std::string_view suffix = "");

/// A folder of the worker, resolved, and its place below the top of the checkout ("" for the top).
struct FolderPair {
  std::string worker, local;
};

class WorkerPaths {
public:
  /// Relative paths start at `folder`.
  WorkerPaths(std::string folder, std::vector<FolderPair> pairs)
      : folder_(std::move(folder)), pairs_(std::move(pairs)) {}

  /// `text` with each of its paths made to start at `checkout_mark`. Nothing if one of them exists
  /// only on the worker.
  std::optional<std::string> localize(std::string_view text) const;
  /// The same for text that is one path, even if it does not look like one.
  std::optional<std::string> localize_path(std::string_view path) const;

private:
  std::string folder_;
  std::vector<FolderPair> pairs_;
};

} // namespace culprit

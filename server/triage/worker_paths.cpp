#include "server/triage/worker_paths.h"

#include "server/triage/paths.h"
#include "server/triage/shell.h"
#include "storage/records/text.h"

#include <re2/re2.h>

namespace culprit {
namespace {

bool is_absolute(std::string_view path) {
  return path.starts_with('/') || path.starts_with('\\') || (path.size() > 2 && path[1] == ':');
}

/// Where the path in one item of a list starts: 0, or after a flag such as "-I". A single name
/// after a slash is one of MSVC's flags.
std::optional<size_t> path_start(std::string_view item) {
  static const RE2 path(
      R"(^(["']?(?:-[A-Za-z]+?|@)??)(?:/[^/]+/|[A-Za-z]:[/\\]|\\\\|\.\.?[/\\]|\.\.$|~/))",
      RE2::Latin1);
  re2::StringPiece flag;
  return RE2::PartialMatch(item, path, &flag) ? std::optional(flag.size()) : std::nullopt;
}

} // namespace

std::string resolve_path(std::string_view folder, std::string_view path) {
  return "/" + normalize_path(is_absolute(path) ? std::string(path)
                                                : std::string(folder) + "/" + std::string(path));
}

std::optional<std::string_view> path_below(std::string_view folder, std::string_view path) {
  if (!parsing::consume(path, folder) || (!path.empty() && path.front() != '/'))
    return std::nullopt;
  return path;
}

std::optional<std::string> find_in_repository(std::string_view path, const HasPath &has_path,
                                              std::string_view suffix) {
  const std::string whole = normalize_path(path);
  for (std::string_view end = whole; !end.empty(); end = parsing::after(end, "/"))
    if (has_path(std::string(end).append(suffix)))
      return std::string(end);
  return std::nullopt;
}

std::optional<std::string> WorkerPaths::localize_path(std::string_view path) const {
  const std::string resolved = resolve_path(folder_, path);
  const FolderPair *best = nullptr;
  for (const FolderPair &pair : pairs_)
    if (path_below(pair.worker, resolved) && (!best || pair.worker.size() > best->worker.size()))
      best = &pair;
  if (!best || path.starts_with('~'))
    return std::nullopt;
  return checkout_mark + std::string(best->local.empty() ? "" : "/") + best->local +
         resolved.substr(best->worker.size());
}

std::optional<std::string> WorkerPaths::localize(std::string_view text) const {
  // A value that is all one path may have spaces in it.
  if (is_absolute(text) && text.find_first_of(";,=") == std::string_view::npos &&
      !has(text, " /") && !has(text, " -"))
    if (std::optional<std::string> whole = localize_path(text))
      return whole;
  std::string local;
  while (!text.empty()) {
    const auto separates = [](char c) { return has(" ;,=", {&c, 1}); };
    local += parsing::consume_while(text, separates);
    const std::string_view item = parsing::consume_while(text, std::not_fn(separates));
    const std::optional<size_t> start = path_start(item);
    const std::optional<std::string> path = start ? localize_path(item.substr(*start)) : "";
    if (!path)
      return std::nullopt;
    local.append(item.substr(0, start.value_or(item.size()))).append(*path);
  }
  return local;
}

} // namespace culprit

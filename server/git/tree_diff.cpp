#include "server/git/tree_diff.h"

#include "server/git/file_analysis.h"
#include "storage/records/text.h"

namespace culprit {
namespace {

constexpr size_t largest_blob = size_t{4} << 20;
constexpr size_t longest_line = 400;

bool is_tree(const git_tree_entry *entry) {
  return entry && git_tree_entry_type(entry) == GIT_OBJECT_TREE;
}

const git_tree_entry *entry_at(const GitPtr<git_tree> &tree, size_t index) {
  return tree ? git_tree_entry_byindex(tree.get(), index) : nullptr;
}

const git_oid *id_of(const git_tree_entry *entry) {
  return entry ? git_tree_entry_id(entry) : nullptr;
}

FileChange file_change(std::string path, const git_oid *before, const git_oid *after) {
  FileChange file{.path = std::move(path),
                  .old_blob = before ? to_hex(*before) : "",
                  .new_blob = after ? to_hex(*after) : ""};
  if (!before || !after)
    file.status = after ? FileStatus::Added : FileStatus::Deleted;
  return file;
}

/// Merges the two sorted lists of entries. Returns false if a tree is missing from the clone.
bool walk(git_repository *repository, const git_oid *old_id, const git_oid *new_id,
          const std::string &folder, std::vector<FileChange> &files) {
  const auto old_tree = old_id ? git_get(git_tree_lookup, repository, old_id) : nullptr;
  const auto new_tree = new_id ? git_get(git_tree_lookup, repository, new_id) : nullptr;
  if ((old_id && !old_tree) || (new_id && !new_tree))
    return false;
  for (size_t i = 0, j = 0;;) {
    const git_tree_entry *before = entry_at(old_tree, i);
    const git_tree_entry *after = entry_at(new_tree, j);
    if (!before && !after)
      return true;
    const int order = before && after ? git_tree_entry_cmp(before, after) : 0;
    before = order > 0 ? nullptr : before;
    after = order < 0 ? nullptr : after;
    i += before ? 1 : 0;
    j += after ? 1 : 0;
    if (before && after && git_oid_equal(id_of(before), id_of(after)) != 0 &&
        git_tree_entry_filemode(before) == git_tree_entry_filemode(after))
      continue;
    const std::string path = folder + git_tree_entry_name(before ? before : after);
    if (!is_tree(before) && !is_tree(after))
      files.push_back(file_change(path, id_of(before), id_of(after)));
    else if (!walk(repository, id_of(before), id_of(after), path + "/", files))
      return false;
  }
}

/// One side of a file. Nothing if it cannot be read as text; no blob if the file does not exist.
std::optional<GitPtr<git_blob>> load_blob(git_repository *repository, const std::string &hex) {
  if (hex.empty())
    return GitPtr<git_blob>();
  const git_oid id = to_oid(hex);
  GitPtr<git_blob> blob = git_get(git_blob_lookup, repository, &id);
  if (!blob || git_blob_rawsize(blob.get()) > largest_blob || git_blob_is_binary(blob.get()) != 0)
    return std::nullopt;
  return blob;
}

std::string_view text_of(const GitPtr<git_blob> &blob) {
  if (!blob)
    return "";
  return {static_cast<const char *>(git_blob_rawcontent(blob.get())), git_blob_rawsize(blob.get())};
}

int collect_line(const git_diff_delta * /*delta*/, const git_diff_hunk * /*hunk*/,
                 const git_diff_line *line, void *lines) {
  const bool added = line->origin == GIT_DIFF_LINE_ADDITION;
  if (added || line->origin == GIT_DIFF_LINE_DELETION)
    static_cast<std::vector<DiffLine> *>(lines)->push_back(
        {added ? line->new_lineno : line->old_lineno, added,
         shorten(trim({line->content, line->content_len}), longest_line)});
  return 0;
}

/// Cuts off the whole lines that both versions start and end with, which the diff would otherwise
/// hash one by one. A margin stays, for it to slide hunks in. Returns the lines cut from the start.
int cut_common_lines(std::string_view &a, std::string_view &b) {
  constexpr size_t margin = 1024;
  const size_t start = a.substr(0, std::max(common_start(a, b), margin) - margin).rfind('\n') + 1;
  const auto lines = static_cast<int>(std::count(a.begin(), a.begin() + start, '\n'));
  a.remove_prefix(start);
  b.remove_prefix(start);
  const size_t newline = a.find('\n', a.size() - (std::max(common_end(a, b), margin) - margin));
  const size_t end = newline == std::string_view::npos ? 0 : a.size() - newline - 1;
  a.remove_suffix(end);
  b.remove_suffix(end);
  return lines;
}

std::vector<DiffLine> diff_texts(std::string_view old_text, std::string_view new_text) {
  const int lines_cut = cut_common_lines(old_text, new_text);
  git_diff_options options;
  git_diff_options_init(&options, GIT_DIFF_OPTIONS_VERSION);
  options.context_lines = 0;
  options.flags = GIT_DIFF_FORCE_TEXT | GIT_DIFF_INDENT_HEURISTIC;
  std::vector<DiffLine> lines;
  if (git_diff_buffers(old_text.data(), old_text.size(), nullptr, new_text.data(), new_text.size(),
                       nullptr, &options, nullptr, nullptr, nullptr, collect_line, &lines) != 0)
    return {};
  for (DiffLine &line : lines)
    line.number += lines_cut;
  return lines;
}

/// Told by the object's header, which takes no unpacking.
bool is_large(git_repository *repository, const std::string &hex) {
  constexpr size_t large = size_t{128} << 10;
  if (hex.empty())
    return false;
  const git_oid id = to_oid(hex);
  const auto objects = git_get(git_repository_odb, repository);
  size_t size = 0;
  git_object_t type = GIT_OBJECT_ANY;
  return !objects || git_odb_read_header(&size, &type, objects.get(), &id) != 0 || size > large;
}

} // namespace

Changes diff_trees(git_repository *repository, const git_oid *old_tree, const git_oid *new_tree) {
  Changes changes{.known = true};
  return walk(repository, old_tree, new_tree, "", changes.files) ? changes : Changes();
}

std::optional<std::string> read_text(git_repository *repository, const git_oid &blob) {
  const auto loaded = load_blob(repository, to_hex(blob));
  return loaded ? std::optional<std::string>(text_of(*loaded)) : std::nullopt;
}

std::vector<DiffLine> read_changed_lines(git_repository *repository, const FileChange &file) {
  if (is_large(repository, file.new_blob))
    return {};
  const auto old_blob = load_blob(repository, file.old_blob);
  const auto new_blob = load_blob(repository, file.new_blob);
  if (!old_blob || !new_blob)
    return {};
  return diff_texts(text_of(*old_blob), text_of(*new_blob));
}

void read_file_change(git_repository *repository, FileChange &file) {
  file.read = true;
  const auto old_blob = load_blob(repository, file.old_blob);
  const auto new_blob = load_blob(repository, file.new_blob);
  if (!old_blob || !new_blob)
    return;
  file.lines = diff_texts(text_of(*old_blob), text_of(*new_blob));
  analyse_file(file, text_of(*old_blob), text_of(*new_blob));
}

} // namespace culprit

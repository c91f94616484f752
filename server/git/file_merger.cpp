#include "server/git/file_merger.h"

#include "server/git/handles.h"

namespace culprit {
namespace {

/// The merge where at most one side changed, or both did the same.
template <class T> std::optional<T> trivial_merge(const T &base, const T &ours, const T &theirs) {
  if (ours == base)
    return theirs;
  return theirs == base || theirs == ours ? std::optional(ours) : std::nullopt;
}

/// As git decides it.
bool is_binary(std::string_view text) {
  constexpr size_t inspected = 8000;
  return text.substr(0, inspected).find('\0') != std::string_view::npos;
}

} // namespace

const std::string &FileMerger::text(const std::string &id) {
  if (const auto found = texts_.find(id); found != texts_.end())
    return found->second;
  std::optional<std::string> read = snapshots_.read_blob(id, std::string::npos);
  if (!read)
    throw AbsentObject();
  return texts_[id] = std::move(*read);
}

std::optional<std::string> FileMerger::merge_texts(const std::array<std::string, 3> &ids) {
  std::array<git_merge_file_input, 3> inputs{};
  for (size_t i = 0; i < ids.size(); ++i) {
    const std::string &bytes = text(ids[i]);
    if (bytes.size() > budget_)
      throw TooMuchWork();
    budget_ -= bytes.size();
    if (is_binary(bytes))
      return std::nullopt;
    inputs[i] = {
        .version = GIT_MERGE_FILE_INPUT_VERSION, .ptr = bytes.data(), .size = bytes.size()};
  }
  git_merge_file_result result{};
  const std::unique_ptr<git_merge_file_result, void (*)(git_merge_file_result *)> owner(
      &result, git_merge_file_result_free);
  const auto &[base, ours, theirs] = inputs;
  git_oid id;
  if (git_merge_file(&result, &base, &ours, &theirs, nullptr) != 0 || result.automergeable == 0 ||
      git_odb_hash(&id, result.ptr ? result.ptr : "", result.len, GIT_OBJECT_BLOB) != 0)
    return std::nullopt;
  return texts_.try_emplace(to_hex(id), std::string_view(result.ptr, result.len)).first->first;
}

std::optional<FileVersion> FileMerger::merge(const FileVersion &base, const FileVersion &ours,
                                             const FileVersion &theirs) {
  if (std::optional<FileVersion> version = trivial_merge(base, ours, theirs))
    return version;
  if (!base.is_regular() || !ours.is_regular() || !theirs.is_regular())
    return std::nullopt;
  std::optional<std::string> id = trivial_merge(base.id, ours.id, theirs.id);
  if (!id) {
    const std::array<std::string, 3> ids = {base.id, ours.id, theirs.id};
    if (!merged_.contains(ids))
      merged_.emplace(ids, merge_texts(ids));
    id = merged_.at(ids);
  }
  if (!id)
    return std::nullopt;
  return FileVersion{*id, ours.mode == base.mode ? theirs.mode : ours.mode};
}

} // namespace culprit

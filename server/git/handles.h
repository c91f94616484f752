// handles.h - Ownership of libgit2's objects. Private to this folder.
#pragma once
#include <git2.h>

#include <memory>
#include <string>

namespace culprit {

struct GitFree {
  void operator()(git_blob *p) const { git_blob_free(p); }
  void operator()(git_commit *p) const { git_commit_free(p); }
  void operator()(git_object *p) const { git_object_free(p); }
  void operator()(git_odb *p) const { git_odb_free(p); }
  void operator()(git_reference *p) const { git_reference_free(p); }
  void operator()(git_repository *p) const { git_repository_free(p); }
  void operator()(git_tree *p) const { git_tree_free(p); }
  void operator()(git_tree_entry *p) const { git_tree_entry_free(p); }
  void operator()(git_signature *p) const { git_signature_free(p); }
  void operator()(git_index *p) const { git_index_free(p); }
};
template <class T> using GitPtr = std::unique_ptr<T, GitFree>;

/// Calls a libgit2 function that returns an object through its first parameter. Null on failure.
template <class T, class... Params, class... Args>
GitPtr<T> git_get(int (*function)(T **, Params...), Args... args) {
  T *raw = nullptr;
  return GitPtr<T>(function(&raw, args...) == 0 ? raw : nullptr);
}

/// Initializes libgit2, once per process.
void start_libgit2();
std::string last_git_error();
std::string to_hex(const git_oid &id);
git_oid to_oid(const std::string &hex);

} // namespace culprit

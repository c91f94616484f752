#include "server/git/handles.h"

#include <malloc.h>

#include <mutex>
#include <stdexcept>

namespace culprit {

void start_libgit2() {
  static std::once_flag once;
  std::call_once(once, [] {
    git_libgit2_init();
    // Hashing every object again doubles the cost of reading history.
    git_libgit2_opts(GIT_OPT_ENABLE_STRICT_HASH_VERIFICATION, 0);
    git_libgit2_opts(GIT_OPT_SET_CACHE_MAX_SIZE, ssize_t{32} << 20);
    // By default whole packs are mapped, and every page that was read stays resident.
    git_libgit2_opts(GIT_OPT_SET_MWINDOW_SIZE, size_t{4} << 20);
    git_libgit2_opts(GIT_OPT_SET_MWINDOW_MAPPED_LIMIT, size_t{64} << 20);
#ifdef M_TRIM_THRESHOLD
    // Files are read and dropped by the thousand. By default the heap gives each one's pages back
    // to the kernel and faults them in again, which is a seventh of the time.
    mallopt(M_MMAP_THRESHOLD, 4 << 20);
    mallopt(M_TRIM_THRESHOLD, 8 << 20);
#endif
  });
}

std::string last_git_error() {
  const git_error *error = git_error_last();
  return error ? error->message : "unknown error";
}

std::string to_hex(const git_oid &id) { return git_oid_tostr_s(&id); }

git_oid to_oid(const std::string &hex) {
  git_oid id;
  if (git_oid_fromstrp(&id, hex.c_str()) != 0)
    throw std::invalid_argument("not a hash: " + hex);
  return id;
}

} // namespace culprit

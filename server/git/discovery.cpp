#include "server/git/discovery.h"

#include "server/git/handles.h"

namespace culprit {

std::string find_repository(const std::string &folder) {
  start_libgit2();
  git_buf found{};
  std::string path =
      git_repository_discover(&found, folder.c_str(), 0, nullptr) == 0 ? found.ptr : "";
  git_buf_dispose(&found);
  return path;
}

} // namespace culprit

// repository_writer.h - Makes a bare repository, commit by commit, for the sample lab and tests.
#pragma once
#include "storage/records/basics.h"

#include <map>
#include <memory>

namespace culprit {

class RepositoryWriter {
public:
  /// Creates the repository, with HEAD naming "main".
  explicit RepositoryWriter(const std::string &path);
  ~RepositoryWriter();

  /// New contents by path; nothing deletes the file.
  using Files = std::map<std::string, std::optional<std::string>>;
  /// Commits on top of HEAD, and returns the hash.
  std::string commit(const std::string &message, const Files &files, Time time);

private:
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace culprit

#include "server/git/repository_writer.h"

#include "server/git/handles.h"
#include "server/git/repository.h"

namespace culprit {
namespace {

void require(bool succeeded) {
  if (!succeeded)
    throw GitError("cannot write the repository: " + last_git_error());
}

} // namespace

struct RepositoryWriter::State {
  GitPtr<git_repository> repository;
  GitPtr<git_index> index;
};

RepositoryWriter::RepositoryWriter(const std::string &path) : state_(std::make_unique<State>()) {
  start_libgit2();
  git_repository_init_options options;
  git_repository_init_options_init(&options, GIT_REPOSITORY_INIT_OPTIONS_VERSION);
  options.flags = GIT_REPOSITORY_INIT_BARE | GIT_REPOSITORY_INIT_MKPATH;
  options.initial_head = "main";
  state_->repository = git_get(git_repository_init_ext, path.c_str(), &options);
  state_->index = git_get(git_index_new);
  require(state_->repository && state_->index);
}

RepositoryWriter::~RepositoryWriter() = default;

std::string RepositoryWriter::commit(const std::string &message, const Files &files, Time time) {
  git_repository *repository = state_->repository.get();
  git_index *index = state_->index.get();
  for (const auto &[path, text] : files) {
    if (!text) {
      require(git_index_remove(index, path.c_str(), 0) == 0);
      continue;
    }
    git_index_entry entry{.mode = GIT_FILEMODE_BLOB, .path = path.c_str()};
    require(git_blob_create_from_buffer(&entry.id, repository, text->data(), text->size()) == 0);
    require(git_index_add(index, &entry) == 0);
  }
  git_oid id;
  require(git_index_write_tree_to(&id, index, repository) == 0);
  const auto tree = git_get(git_tree_lookup, repository, &id);
  const auto author = git_get(git_signature_new, "Sample author", "sample@example.org", time, 0);
  require(tree && author);
  const bool born = git_reference_name_to_id(&id, repository, "HEAD") == 0;
  const auto parent = born ? git_get(git_commit_lookup, repository, &id) : nullptr;
  require(git_commit_create_v(&id, repository, "HEAD", author.get(), author.get(), nullptr,
                              message.c_str(), tree.get(), parent ? 1 : 0, parent.get()) == 0);
  return to_hex(id);
}

} // namespace culprit

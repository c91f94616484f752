#include "server/cli/new_file.h"

#include <fmt/core.h>

#include <atomic>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <unistd.h>

namespace culprit {
namespace {

std::atomic<const NewFile *> current = nullptr;

void remove_draft(int signal) {
  if (const NewFile *file = current)
    file->discard();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

} // namespace

NewFile::NewFile(std::filesystem::path target)
    : target_(std::move(target)), draft_(target_.string() + ".partial-XXXXXX") {
  std::error_code error;
  if (std::filesystem::exists(std::filesystem::symlink_status(target_, error)))
    fail(EEXIST);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP})
    if (std::signal(signal, remove_draft) == SIG_IGN) // As under nohup.
      std::signal(signal, SIG_IGN);
  const int file = mkstemp(draft_.data());
  if (file < 0)
    fail(errno);
  close(file);
  journal_ = draft_ + "-journal";
  current = this;
}

NewFile::~NewFile() {
  discard();
  current = nullptr;
}

void NewFile::discard() const {
  unlink(draft_.c_str());
  unlink(journal_.c_str());
}

void NewFile::publish() {
  sync(draft_);
  // Unlike rename(), it fails if another has taken the name meanwhile.
  if (link(draft_.c_str(), target_.c_str()) != 0)
    fail(errno);
  unlink(draft_.c_str());
  sync(std::filesystem::absolute(target_).parent_path());
}

void NewFile::sync(const std::filesystem::path &path) const {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const int error = file < 0 || fsync(file) != 0 ? errno : 0;
  if (file >= 0)
    close(file);
  if (error != 0)
    fail(error);
}

void NewFile::fail(int error) const {
  throw std::runtime_error(
      fmt::format("cannot write '{}': {}", target_.string(),
                  error == EEXIST ? "it exists already; name a new file" : std::strerror(error)));
}

} // namespace culprit

#include "server/bisect/run/process.h"

#include "parsers/text/strings.h"

#include <array>
#include <condition_variable>
#include <csignal>
#include <fcntl.h>
#include <mutex>
#include <spawn.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

namespace culprit {
namespace {

/// Between SIGTERM and SIGKILL. Ninja needs it to end its jobs, which have groups of their own.
constexpr std::chrono::seconds grace(2);
constexpr const char *watchdog =
    "read -r line; trap '' TERM; kill -s TERM 0; sleep 1; kill -s KILL 0";

std::vector<std::string> environment_with(std::vector<std::string> variables) {
  for (char **entry = environ; *entry; ++entry)
    if (!parsing::starts_with_any(
            *entry, {"CULPRIT_", "PWD=", "GIT_DIR=", "GIT_WORK_TREE=", "GIT_INDEX_FILE=",
                     "GIT_COMMON_DIR=", "GIT_PREFIX=", "GIT_OBJECT_DIRECTORY="}))
      variables.emplace_back(*entry);
  return variables;
}

std::vector<char *> pointers_to(std::vector<std::string> &words) {
  std::vector<char *> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string &word : words)
    pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

/// `group` is 0 for a new one. `input` is a descriptor, or -1 for none.
int spawn(const Launch &launch, pid_t group, int input, pid_t &child) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (input >= 0)
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
  else
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, launch.output.c_str(),
                                   O_WRONLY | O_CREAT | O_TRUNC | O_APPEND, 0600);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
  posix_spawn_file_actions_addchdir_np(&actions, launch.folder.c_str());

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setpgroup(&attributes, group);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

  std::vector<std::string> words = launch.words;
  std::vector<std::string> variables = environment_with(launch.variables);
  variables.push_back("PWD=" + launch.folder.string());
  const auto start = [&] {
    return posix_spawnp(&child, words.front().c_str(), &actions, &attributes,
                        pointers_to(words).data(), pointers_to(variables).data());
  };
  int error = start();
  if (error == ENOEXEC) { // A script without "#!", which a shell would run too.
    words.insert(words.begin(), "/bin/sh");
    error = start();
  }
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

int wait_for(pid_t child) {
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

/// The leader stays unreaped until the end, so the group's id cannot pass to another.
class Group {
public:
  Group() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0)
      throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
    lifeline_ = ends[1];
    const int error = spawn({{"/bin/sh", "-c", watchdog}, "/", "/dev/null"}, 0, ends[0], leader_);
    close(ends[0]);
    if (error != 0) {
      close(lifeline_);
      throw std::system_error(error, std::generic_category(), "cannot run /bin/sh");
    }
  }
  Group(const Group &) = delete;
  Group &operator=(const Group &) = delete;
  ~Group() {
    send(SIGKILL);
    wait_for(leader_);
    close(lifeline_);
  }

  pid_t id() const { return leader_; }
  void send(int signal) const { kill(-leader_, signal); }

private:
  pid_t leader_ = 0;
  int lifeline_ = -1;
};

} // namespace

Ending run_process(const Launch &launch, const std::stop_token &stop) {
  using namespace std::chrono_literals;
  const Group group;
  pid_t child = 0;
  if (const int error = spawn(launch, group.id(), -1, child))
    throw std::system_error(error, std::generic_category(),
                            "cannot run '" + launch.words.front() + "'");
  std::mutex mutex;
  std::condition_variable_any changed;
  bool ended = false;
  const std::jthread waiter([&] {
    siginfo_t info{};
    while (waitid(P_PID, child, &info, WEXITED | WNOWAIT) < 0 && errno == EINTR) {
    }
    const std::scoped_lock lock(mutex);
    ended = true;
    changed.notify_all();
  });
  const auto has_ended = [&] { return ended; };
  std::unique_lock lock(mutex);
  constexpr std::chrono::duration<double> for_ever = 24h * 3650;
  Ending::Kind kind = Ending::Kind::Exited;
  if (!changed.wait_for(lock, stop,
                        launch.timeout > 0s ? std::min(launch.timeout, for_ever) : for_ever,
                        has_ended)) {
    kind = stop.stop_requested() ? Ending::Kind::Stopped : Ending::Kind::TimedOut;
    group.send(SIGTERM);
    kill(-child, SIGTERM); // It may have made itself a group's leader, as `timeout` does.
    changed.wait_for(lock, grace, has_ended);
    kill(child, SIGKILL);
    changed.wait(lock, has_ended);
  }
  kill(-child, SIGKILL);
  return {kind, wait_for(child)};
}

} // namespace culprit

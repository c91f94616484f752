// process.h - Runs a program in a process group of its own, and leaves none of that group behind.
//
// The group's leader is a small shell that waits on a pipe from this process. So even if culprit is
// killed, the pipe closes and the leader ends the group.
#pragma once
#include <chrono>
#include <filesystem>
#include <stop_token>
#include <string>
#include <vector>

namespace culprit {

struct Launch {
  std::vector<std::string> words; ///< The program and its arguments. No shell reads them.
  std::filesystem::path folder;
  std::filesystem::path output;            ///< Is replaced by what it prints on both streams.
  std::vector<std::string> variables;      ///< "NAME=value", added to the environment.
  std::chrono::duration<double> timeout{}; ///< Zero for none.
};

struct Ending {
  enum class Kind { Exited, TimedOut, Stopped };
  Kind kind = Kind::Exited;
  int status = 0; ///< As a shell gives it: 128 and the signal's number if a signal ended it.
};

/// Throws std::system_error if the program cannot be started. It inherits neither culprit's own
/// variables, which hold secrets, nor those that point git at a repository.
Ending run_process(const Launch &launch, const std::stop_token &stop);

} // namespace culprit

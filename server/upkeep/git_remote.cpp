#include "server/upkeep/git_remote.h"

#include "server/bisect/run/process.h"
#include "server/git/repository.h"
#include "server/pipeline/wakeup.h"
#include "storage/records/text.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <fstream>
#include <thread>

namespace culprit {
namespace {

namespace fs = std::filesystem;

constexpr size_t longest_message = 400;

Launch launch_of(const CloneConfig &remote, const GitCall &call) {
  // OpenSSH asks on the terminal unless it is forced to use a program, and this one declines.
  Launch launch{.words = {"env", "LC_ALL=C", "GIT_TERMINAL_PROMPT=0",
                          "GIT_ASKPASS=", "SSH_ASKPASS=false", "SSH_ASKPASS_REQUIRE=force", "git"},
                .folder = fs::absolute(call.output).parent_path(),
                .output = fs::absolute(call.output)};
  if (!remote.user.empty() || !remote.password.empty()) {
    // The empty helper drops the user's own, which might store the password. The other answers for
    // this host alone, wherever a redirect leads.
    const std::string origin =
        remote.url.substr(0, remote.url.find('/', remote.url.find("//") + 2));
    launch.words.insert(launch.words.end(),
                        {"-c", "credential.helper=", "-c",
                         fmt::format(R"(credential.{}.helper=!f() {{ printf 'username=%s\n)"
                                     R"(password=%s\n' "$CULPRIT_USER" "$CULPRIT_PASSWORD"; }}; f)",
                                     origin)});
    launch.variables = {"CULPRIT_USER=" + remote.user, "CULPRIT_PASSWORD=" + remote.password};
  }
  launch.words.insert(launch.words.end(), call.arguments.begin(), call.arguments.end());
  return launch;
}

/// The last lines. A report of progress ends with a carriage return. A server may quote a secret,
/// which is the user's name where there is no password.
std::string tail_of(const fs::path &output, const CloneConfig &remote) {
  constexpr std::streamoff most = 4096;
  std::ifstream file(output, std::ios::binary | std::ios::ate);
  const std::streamoff start = std::max<std::streamoff>(0, file.tellg() - most);
  file.seekg(start);
  std::string text(std::istreambuf_iterator<char>(file), {});
  std::ranges::replace(text, '\r', '\n');
  if (start > 0)
    text.erase(0, text.find('\n'));
  const std::string &secret = remote.password.empty() ? remote.user : remote.password;
  return secret.empty() ? text : fmt::to_string(fmt::join(split(text, secret), "***"));
}

bool is_progress(std::string_view line) {
  static const RE2 form(R"((remote: )?([A-Z][a-z]+ [a-z]+: +\d|Total \d))", RE2::Latin1);
  re2::StringPiece rest(line.data(), line.size());
  return RE2::Consume(&rest, form);
}

std::string last_progress(std::string_view output) {
  std::string_view last;
  for (const std::string_view line : split(output.substr(0, output.rfind('\n') + 1), "\n"))
    if (is_progress(line))
      last = line;
  parsing::consume(last, "remote: ");
  return shorten(trim(last), longest_message);
}

std::string complaint_in(std::string_view output, int status) {
  if (parsing::contains_any(output, {"terminal prompts disabled", "Authentication failed"}))
    return "it wants credentials that it was not given, or refuses them; put USER:PASSWORD@ into "
           "'url' in the table [clone]";
  std::vector<std::string> lines;
  for (std::string_view line : split(output, "\n")) {
    parsing::consume(line, "fatal: ");
    if (!trim(line).empty() && !is_progress(line))
      add_once(lines, std::string(trim(line)));
  }
  if (lines.empty())
    return fmt::format("git ended with status {}", status);
  std::string text = shorten(fmt::to_string(fmt::join(lines, "; ")), longest_message);
  return text.substr(0, text.find_last_not_of('.') + 1);
}

/// Returns whether git fell silent for too long before `ended`.
bool watch(const CloneConfig &remote, const GitCall &call, const std::stop_token &ended) {
  using Clock = std::chrono::steady_clock;
  const std::chrono::duration<double> patience(call.silence_seconds);
  Clock::time_point heard = Clock::now();
  for (std::uintmax_t known = 0; !ended.stop_requested();) {
    Wakeup().wait(ended, std::chrono::milliseconds(100));
    std::error_code error;
    if (const std::uintmax_t size = fs::file_size(call.output, error); !error && size != known) {
      known = size;
      heard = Clock::now();
      if (const std::string report = last_progress(tail_of(call.output, remote));
          call.on_progress && !report.empty())
        call.on_progress(report);
    } else if (call.silence_seconds > 0 && Clock::now() - heard > patience) {
      return true;
    }
  }
  return false;
}

} // namespace

std::string run_git(const CloneConfig &remote, const GitCall &call, const std::stop_token &stop) {
  fs::remove(call.output);
  std::stop_source end;
  const std::stop_callback pass_on(stop, [&] { end.request_stop(); });
  Ending ending;
  {
    const std::jthread watcher([&](const std::stop_token &ended) {
      if (watch(remote, call, ended))
        end.request_stop();
    });
    ending = run_process(launch_of(remote, call), end.get_token());
  }
  if (ending.kind != Ending::Kind::Exited)
    throw GitError(stop.stop_requested()
                       ? "git was stopped"
                       : fmt::format("git was silent for {:g} s; if it is only slow, raise "
                                     "'silence_seconds' in the table [clone]",
                                     call.silence_seconds));
  constexpr int not_found = 127;
  if (ending.status == not_found)
    throw GitError("the git program is not installed, or not on PATH");
  std::string output = tail_of(call.output, remote);
  if (ending.status != 0)
    throw GitError(complaint_in(output, ending.status));
  return output;
}

} // namespace culprit

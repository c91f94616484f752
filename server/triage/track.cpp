#include "server/triage/track.h"

#include "parsers/text/strings.h"
#include "server/triage/clues.h"
#include "server/triage/paths.h"

#include <fmt/core.h>

namespace culprit {
namespace {

constexpr std::string_view silent_prefix = "silent ";

bool is_silent_sanitizer(const Failure &failure) {
  return failure.kind == FailureKind::Sanitizer && failure.silent;
}

} // namespace

std::string track_of(const Failure &failure, std::string_view machine, std::string_view step) {
  if (failure.kind == FailureKind::Infra)
    return fmt::format("{} on {}", failure.signature, machine);
  if (is_silent_sanitizer(failure))
    return fmt::format("{}{} in {}", silent_prefix, failure.sanitizer, test_suite(failure));
  return is_opaque(failure) ? fmt::format("{} in {}", failure.signature, step) : failure.signature;
}

bool is_silent_track(std::string_view track) { return track.starts_with(silent_prefix); }

bool is_opaque(const Failure &failure) {
  return failure.test.empty() && failure.file.empty() && failure.target.empty() &&
         failure.symbols.empty();
}

bool points_at_host(const Failure &failure) {
  constexpr int not_found = 127; // A shell's, and the dynamic loader's.
  const std::string file = "/" + normalize_path(failure.file);
  return failure.exit_code == not_found ||
         parsing::contains_any(
             failure.key_line + failure.summary,
             {"error while loading shared libraries", "Could NOT find", "No module named"}) ||
         (failure.kind == FailureKind::Compile &&
          parsing::contains_any(file,
                                {"/usr/include/", "/usr/lib/gcc/", "/MSVC/", "/Windows Kits/"}));
}

bool may_strike_by_chance(const Failure &failure) {
  return failure.kind == FailureKind::Timeout || failure.silent ||
         failure.sanitizer == "ThreadSanitizer" ||
         (failure.kind == FailureKind::Crash && !failure.test.empty() &&
          !parsing::contains_any(failure.key_line, {"ssertion", "UNREACHABLE", "LLVM ERROR",
                                                    "Bad machine code", "error in backend"}));
}

bool follows_one_test(const Failure &failure) {
  return !failure.test.empty() && failure.kind != FailureKind::Infra &&
         !is_silent_sanitizer(failure);
}

std::string symptom_of(const Failure &failure) {
  std::string_view shared = test_suite(failure);
  if (!failure.checks.empty() && failure.checks.front().intruding)
    shared = failure.checks.front().actual;
  else if (failure.kind == FailureKind::Crash || failure.kind == FailureKind::Sanitizer)
    shared = failure.summary;
  return fmt::format("{} {}", to_string(failure.kind), shared);
}

bool has_own_symptom(const Failure &failure) {
  return failure.kind == FailureKind::Crash || failure.kind == FailureKind::Sanitizer ||
         failure.kind == FailureKind::Timeout;
}

std::string test_folder(const Failure &failure) {
  const std::string path = test_path(failure);
  return fmt::format("{} {}", test_suite(failure), path.substr(0, path.rfind('/') + 1));
}

std::string subject_of(const Failure &failure) {
  if (!failure.test.empty())
    return failure.test;
  if (!failure.file.empty())
    return std::string(base_name(normalize_path(failure.file)));
  return failure.target.empty() ? failure.summary : failure.target;
}

} // namespace culprit

#include "parsers/signature.h"

#include "parsers/layout/lit_lines.h"
#include "parsers/text/decode.h"
#include "parsers/text/mask.h"
#include "parsers/text/pattern.h"

#include <fmt/core.h>

#include <cstring>

namespace culprit::parsing {
namespace {
constexpr size_t name_bytes = 1000, line_bytes = 4000, excerpt_bytes = 12'000;

/// FNV-1a. Signatures are stored, so the hash must not depend on the standard library.
std::uint64_t hash(Text text) {
  std::uint64_t value = 0xcbf29ce484222325;
  for (const char c : text)
    value = (value ^ static_cast<unsigned char>(c)) * 0x100000001b3;
  return value;
}

/// Eight bytes at a time, since nearly all text is.
bool is_ascii(Text text) {
  std::uint64_t bits = 0, word = 0;
  for (; text.size() >= sizeof word; text.remove_prefix(sizeof word), bits |= word)
    std::memcpy(&word, text.data(), sizeof word);
  for (const char c : text)
    bits |= static_cast<unsigned char>(c);
  return (bits & 0x8080808080808080) == 0;
}

void tidy(std::string &text, size_t bytes) {
  if (!is_ascii(text))
    text = valid_utf8(text);
  if (text.size() > bytes)
    text = shorten(text, bytes);
  text.shrink_to_fit();
}

void tidy(Failure &failure) {
  for (std::string *text : {&failure.test, &failure.target, &failure.file, &failure.directive,
                            &failure.summary, &failure.cause, &failure.pass, &failure.sanitizer})
    tidy(*text, name_bytes);
  for (std::string *text : {&failure.key_line, &failure.command, &failure.advice})
    tidy(*text, line_bytes);
  tidy(failure.excerpt, excerpt_bytes);
  std::erase(failure.symbols, "");
  for (std::string &symbol : failure.symbols)
    tidy(symbol, name_bytes);
  for (Check &check : failure.checks) {
    for (std::string *text :
         {&check.file, &check.directive, &check.message, &check.expected, &check.actual})
      tidy(*text, name_bytes);
    for (std::string &variable : check.variables)
      tidy(variable, name_bytes);
  }
}

/// "lib/CMakeFiles/X.dir/A.cpp.o" and "lib\CMakeFiles\X.dir\A.cpp.obj" are both "A.cpp".
Text portable_target(Text target) {
  Text name = base_name(target);
  for (const Text suffix : {".o", ".obj", ".exe"})
    consume_suffix(name, suffix);
  return before(name, ".so");
}

std::string subject_of(const Failure &failure, Text test) {
  if (failure.kind == FailureKind::Infra)
    return {};
  if (!test.empty())
    return portable_test(test);
  // Which binary meets a missing symbol first depends on the builder's configuration, and which
  // source meets a compiler's assertion on the order of the build.
  if (failure.kind == FailureKind::Link && !failure.symbols.empty())
    return {};
  if (failure.kind == FailureKind::Crash && !failure.cause.empty())
    return {};
  const bool in_system_header =
      contains_any(failure.file, {"/include/c++/", "/usr/include/", "\\MSVC\\"});
  if (!failure.file.empty() && (!in_system_header || failure.target.empty()))
    return portable_path(failure.file);
  if (failure.target.empty() && !failure.symbols.empty())
    return failure.symbols.front();
  return std::string(portable_target(failure.target));
}
} // namespace

std::string portable_test(std::string_view test) {
  test = shard_program(test).value_or(test);
  const size_t separator = test.rfind(" :: ");
  if (separator == npos)
    return std::string(test);
  static const Pattern platform(
      R"((?i)-(?:x86|i[36]86|aarch64|arm|powerpc|ppc|riscv|s390|mips|sparc|loongarch|hexagon).*)");
  static const Pattern runtime(R"((libc\+\+abi|libc\+\+|libunwind).*cfg)");
  Text suite = before(test, " :: ");
  if (contains(suite, "-")) {
    if (const auto library = runtime.search(suite))
      suite = (*library)[1];
    else if (const auto found = platform.search(suite))
      suite.remove_suffix((*found)[0].size());
  }

  std::string path(test.substr(separator + 4));
  std::ranges::replace(path, '\\', '/');
  // libc++'s generated tests are named by their absolute path.
  if (path.starts_with('/') || contains(path, ":/"))
    path = std::string(after(path, "/test/").empty() ? base_name(path)
                                                     : Text(path).substr(path.rfind("/test/")));
  if (const size_t program = path.find("./"); program != npos) {
    if (const size_t extension = path.find(".exe", program); extension != npos)
      path.erase(extension, 4);
    // lit 14 keeps the dot of GoogleTest's "Suite.Case".
    std::replace(path.begin() + static_cast<std::ptrdiff_t>(program) + 1, path.end(), '.', '/');
  }
  return fmt::format("{} :: {}", suite, path);
}

void sign(Failure &failure, std::string_view test) {
  if (failure.summary.empty()) // The line that it came from was cut to nothing.
    failure.summary = fmt::format("a failure of the kind {}", to_string(failure.kind));
  tidy(failure);
  const std::string subject = subject_of(failure, test.empty() ? failure.test : test);
  failure.signature = fmt::format(
      "{:016x}", hash(fmt::format("{}\n{}\n{}", to_string(failure.kind), subject, failure.cause)));
}

} // namespace culprit::parsing

#include "server/triage/configuration.h"

#include "storage/records/text.h"

#include <fmt/format.h>
#include <re2/re2.h>
#include <re2/set.h>

namespace culprit {
namespace {

struct Trait {
  std::string_view words;     ///< A pattern for whole words, in lower case.
  std::string_view with;      ///< Follows "only".
  std::string_view without{}; ///< Set where the lack of the trait can show a fault too.
};

// Those that most often bring out a fault come first.
constexpr Trait traits[] = {
    {"expensive", "with expensive checks"},
    {"rev(?:erse)? iter(?:ation)?", "with reverse iteration"},
    {"hwasan|hwaddress", "with HWAddressSanitizer"},
    {"asan|address", "with AddressSanitizer"},
    {"msan|memory(?:withorigins)?", "with MemorySanitizer"},
    {"tsan|sanitizer thread", "with ThreadSanitizer"},
    {"ubsan|undefined", "with UndefinedBehaviorSanitizer"},
    {"sanitizers?|[amt]san|hwasan|ubsan", "with a sanitizer"},
    {"no ?assert(?:s|ions)?", "without assertions", "with assertions"},
    {"shared|sharedlibs?|dylib", "with shared libraries"},
    {"stage ?[2-9]|(?:[2-9]|two|multi) ?stage|bootstrap|self ?host(?:ed)?",
     "in a build with several stages"},
    {"(?:thin)?lto", "with LTO"},
    {"modules", "with modules"},
    {"test ?suite|lnt", "with the test suite"},
    {"win(?:dows|32|64)?|msvc|mingw", "on Windows"},
    {"darwin|mac(?:os)?|apple", "on macOS"},
    {"aix", "on AIX"},
    {"solaris\\d*", "on Solaris"},
    {"(?:free|net|open)bsd", "on BSD"},
    {"android", "on Android"},
    {"s390x?|systemz|ppc64(?:be)?|sparc\\w*|big endian", "on big-endian hosts"},
    {"i[36]86|armv[5-8]\\w*|arm32|32 ?bit", "on 32-bit hosts"},
    {"aarch64|arm64", "on AArch64"},
    {"ppc\\w*|powerpc\\w*", "on PowerPC"},
    {"riscv\\w*|rv64\\w*", "on RISC-V"},
    {"gcc\\d*", "with GCC"},
    {"werror", "with warnings as errors"},
    {"debug", "in debug builds"},
};

/// Indexes into `traits`.
std::vector<int> traits_of(const BuilderProfile &builder) {
  static const RE2::Set patterns = [] {
    RE2::Set set(RE2::Latin1, RE2::UNANCHORED);
    for (const Trait &trait : traits)
      set.Add(fmt::format(" (?:{}) ", trait.words), nullptr);
    set.Compile();
    return set;
  }();
  static const RE2 switched_off(R"((?i)=(?:off|false|no|0|)$)", RE2::Latin1);
  static const RE2 lists_code(R"(/|TARGETS|PROJECTS|RUNTIMES|TRIPLE|LIT_ARGS)", RE2::Latin1);
  std::string text = fmt::format(" {} {} ", builder.name, fmt::join(builder.tags, " "));
  for (const std::string &option : builder.cmake_options)
    if (RE2::PartialMatch(option, switched_off))
      text += has(option, "ENABLE_ASSERTIONS") ? "noassert " : "";
    else if (!RE2::PartialMatch(option, lists_code))
      text += option + " ";
  text = lowercase(text);
  std::ranges::replace_if(text, [](unsigned char c) { return std::isalnum(c) == 0; }, ' ');
  std::vector<int> found;
  patterns.Match(text, &found);
  return found;
}

std::array<size_t, std::size(traits)> count_traits(const std::vector<BuilderProfile> &builders) {
  std::array<size_t, std::size(traits)> counts{};
  for (const BuilderProfile &builder : builders)
    for (const int trait : traits_of(builder))
      ++counts.at(trait);
  return counts;
}

} // namespace

std::string telling_configuration(const std::vector<BuilderProfile> &failing,
                                  const std::vector<BuilderProfile> &passing) {
  if (failing.empty() || passing.empty())
    return "";
  const auto fail = count_traits(failing);
  const auto pass = count_traits(passing);
  // A trait that only options show may be had by any builder whose options are not known.
  const auto by_name = [](std::vector<BuilderProfile> builders) {
    for (BuilderProfile &builder : builders)
      builder.cmake_options.clear();
    return count_traits(builders);
  };
  const auto named = by_name(failing);
  const auto has_options = [](const BuilderProfile &builder) {
    return !builder.cmake_options.empty();
  };
  const bool comparable = std::ranges::all_of(passing, has_options);
  for (size_t i = 0; i < std::size(traits); ++i) {
    if ((comparable ? fail[i] : named[i]) == failing.size() && pass[i] == 0)
      return fmt::format("only {}", traits[i].with);
    if (fail[i] == 0 && pass[i] == passing.size() && !traits[i].without.empty())
      return fmt::format("only {}", traits[i].without);
  }
  for (const std::string &tag : failing.front().tags) {
    const auto tagged = [&](const BuilderProfile &builder) { return contains(builder.tags, tag); };
    if (failing.size() > 1 && std::ranges::all_of(failing, tagged) &&
        std::ranges::none_of(passing, tagged))
      return "only on builders tagged " + code_span(tag);
  }
  return "";
}

Backends built_backends(const BuildSetup &setup) {
  static const RE2 list(R"((?:-D)?LLVM_(EXPERIMENTAL_)?TARGETS_TO_BUILD(?::\w+)?=(.*))",
                        RE2::Latin1);
  static const RE2 name(R"(\w*)", RE2::Latin1);
  // A cache file or a nested stage can add backends that no option shows.
  static const RE2 hides(R"(^-C|^--preset|BOOTSTRAP)", RE2::Latin1);
  std::vector<std::string> built;
  for (const Configure &configure : setup.configures) {
    bool listed = false;
    for (const std::string &argument : configure.arguments) {
      std::string experimental;
      std::string value;
      if (RE2::PartialMatch(argument, hides))
        return std::nullopt;
      if (!RE2::FullMatch(argument, list, &experimental, &value))
        continue;
      listed = listed || experimental.empty();
      for (const std::string_view backend : split(value, ";")) {
        if (backend == "all" || backend == "host" || backend == "Native" ||
            !RE2::FullMatch(backend, name))
          return std::nullopt;
        built.emplace_back(backend);
      }
    }
    if (!listed)
      return std::nullopt;
  }
  return setup.configures.empty() ? Backends() : built;
}

bool is_later_stage(std::string_view builder, std::string_view step) {
  static const RE2 later(
      R"((?i)stage[ _-]?[2-9]|(?:[2-9]|two|multi)-?stage|bootstrap|self-?host|(?:check|build) [2-9]\b)",
      RE2::Latin1);
  static const RE2 first(R"((?i)stage[ _-]?1|(?:check|build) 1\b)", RE2::Latin1);
  return RE2::PartialMatch(step, later) ||
         (RE2::PartialMatch(builder, later) && !RE2::PartialMatch(step, first));
}

} // namespace culprit

// The forms in which people bring a log, the limits on it, and properties of any input.
#include "tests/parsers/invariants.h"
#include "tests/parsers/samples.h"

#include <rapidcheck.h>

namespace culprit {
namespace {

std::string with_margin(const std::string &log, const std::string &margin) {
  return replaced("\n" + log, "\n", "\n" + margin).substr(1) + "\n";
}

std::string utf16(const std::string &log, bool big_endian) {
  const std::pair<std::string_view, char16_t> wide[] = {{"‘", u'‘'}, {"’", u'’'}, {"é", u'é'}};
  std::u16string units = u"\uFEFF";
  for (std::string_view rest = log; !rest.empty();) {
    const auto *known =
        std::ranges::find_if(wide, [&](auto &w) { return rest.starts_with(w.first); });
    units += known == std::end(wide) ? static_cast<char16_t>(rest.front()) : known->second;
    rest.remove_prefix(known == std::end(wide) ? 1 : known->first.size());
  }
  std::string bytes;
  for (const char16_t unit : units)
    for (const int shift : {big_endian ? 8 : 0, big_endian ? 0 : 8})
      bytes += static_cast<char>(unit >> shift);
  return bytes;
}

std::vector<std::pair<const char *, std::string>> forms_of(const std::string &log) {
  return {
      {"plain", log},
      {"CRLF", replaced(log, "\n", "\r\n")},
      {"CR twice", replaced(log, "\n", "\r\r\n")},
      {"CR alone", replaced(log, "\n", "\r")},
      {"redrawn progress", replaced(log, "FAIL", "  4% [==--]\r\x1b[KFAIL")},
      {"colour",
       replaced(replaced(log, "error:", "\x1b[0;1;31merror:\x1b(B\x1b[m"), "\n", "\x1b[0m\n")},
      {"hyperlinks", replaced(log, "error", "\x1b]8;;https://example.org\aerror\x1b]8;;\x1b\\")},
      {"byte-order mark", "\xEF\xBB\xBF" + log},
      {"UTF-16LE", utf16(replaced(log, "\n", "\r\n"), false)},
      {"UTF-16BE", utf16(log, true)},
      {"NULs", replaced(log, ": ", std::string_view(":\0 ", 3))},
      {"invalid bytes", replaced(log, "Building", "Buil\xFF\xC3")},
      {"no-break spaces", replaced(log, " ", "\u00A0")},
      {"quoted", with_margin(log, "> ")},
      {"quoted twice", with_margin(log, ">> ")},
      {"GitHub Actions", with_margin(log, "2026-08-27T04:31:09.4100217Z ")},
      {"GitHub's CLI", with_margin(log, "Linux build\tRun tests\t2026-08-27T04:31:09.41Z ")},
      {"MacPorts", with_margin(log, ":info:build ")},
      {"Docker", with_margin(log, "#12 3.456 ")},
      {"Nix", with_margin(log, "llvm-22.1> ")},
      {"a superbuild", with_margin(log, "04:31:09 [stage-2] ")},
      {"quoted Jenkins", with_margin(log, "> [04:31:09] ")},
  };
}

/// The result without what depends on the input's form: verbatim lines and their numbers.
ParsedLog meaning(ParsedLog log) {
  for (Failure &failure : log.failures) {
    failure.key_line.clear();
    failure.excerpt.clear();
    failure.log_line = 0;
  }
  return log;
}

TEST(Input, EveryFormGivesTheSameFailures) {
  const ParsedLog plain = meaning(parse_log(mixed_log()));
  ASSERT_EQ(plain.failures.size(), 4);
  for (const auto &[name, log] : forms_of(mixed_log()))
    EXPECT_EQ(meaning(parse_log(log)), plain) << name;
}

TEST(Input, TheKeyLineIsVerbatimValidAndNumbered) {
  const Failure failure = only_failure("x\r\n1%\r2%\r> \x1b[1ma.c:1:1: error: \xFF \r\n");
  EXPECT_EQ(failure.key_line, "> a.c:1:1: error: \uFFFD ");
  EXPECT_EQ(failure.log_line, 2);
}

TEST(Input, DecodesAWholeFile) {
  EXPECT_EQ(decode_text(utf16("a = 'é'", false)), "a = 'é'");
  EXPECT_EQ(decode_text("\xEF\xBB\xBF[a]"), "[a]");
  EXPECT_EQ(decode_text("\xE9"), "\uFFFD");
  EXPECT_EQ(decode_text(""), "");
}

TEST(Property, AnyChunkingGivesTheSameResult) {
  const auto forms = forms_of(mixed_log());
  EXPECT_TRUE(rc::check([&] {
    const std::string log = (*rc::gen::elementOf(forms)).second;
    const auto sizes = *rc::gen::container<std::vector<size_t>>(rc::gen::inRange<size_t>(0, 200));
    LogParser parser;
    std::string_view rest = log;
    for (const size_t size : sizes) {
      parser.feed(rest.substr(0, size));
      rest.remove_prefix(std::min(size, rest.size()));
    }
    parser.feed(rest);
    RC_ASSERT(parser.finish() == parse_log(log));
  }));
  for (const auto &[name, log] : forms)
    EXPECT_EQ(parse_in_chunks(log, 1), parse_log(log)) << name;
}

TEST(Property, AnyPrefixParsesAndInventsNoTest) {
  const std::string log = mixed_log();
  size_t found = 0;
  for (size_t size = 0; size <= log.size(); ++size) {
    const ParsedLog cut = parse_log(log.substr(0, size));
    ASSERT_STREQ(broken_promise(cut), nullptr) << size;
    ASSERT_GE(cut.failures.size(), found) << size;
    found = cut.failures.size();
    for (const Failure &failure : cut.failures)
      ASSERT_THAT(failure.test, testing::AnyOf("", "LLVM :: a.ll", "LLVM :: b.ll", "LLVM :: c.ll"))
          << size;
    ASSERT_STREQ(broken_promise(parse_log(log.substr(size))), nullptr) << size;
  }
  EXPECT_EQ(found, 4);
}

TEST(Limits, EachSaysTruncated) {
  const std::string log = mixed_log();
  EXPECT_FALSE(parse_log(log, {.limits = {.log_bytes = log.size()}}).truncated);
  for (const ParseLimits &limits :
       {ParseLimits{.log_bytes = log.size() - 1}, ParseLimits{.line_bytes = 70},
        ParseLimits{.failures = 3}, ParseLimits{.result_bytes = 2000}, ParseLimits{.checks = 0}}) {
    const ParsedLog result = parse_log(log, {.limits = limits});
    EXPECT_TRUE(result.truncated);
    EXPECT_GE(result.failures.size(), 3);
    EXPECT_STREQ(broken_promise(result, {.limits = limits}), nullptr);
  }
}

TEST(Limits, EvidenceSurvivesInsideHugeOutput) {
  const std::string noise = replaced(std::string(5000, '\n'), "\n", "debug output\n");
  const ParsedLog log =
      parse_log(failed_test(noise + wrong_line("a.ll:2", "ret", "nop") + "\n" + noise),
                {.limits = {.output_bytes = 64 << 10}});
  ASSERT_EQ(log.failures.size(), 1);
  EXPECT_EQ(log.failures[0].summary, "output gained `nop` before `ret`");
  EXPECT_FALSE(log.truncated);
}

} // namespace
} // namespace culprit

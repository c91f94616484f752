#include "storage/records/json.h"
#include "storage/records/untrusted_json.h"

#include <gtest/gtest.h>

#include <random>

namespace culprit {
namespace {

/// The value as text, or the fault.
std::string by_library(const std::string &text) try {
  return Json::parse(text).dump();
} catch (const Json::exception &error) {
  const std::string message = error.what();
  const size_t start = message.find("] ") + 2;
  return message.substr(start, message.find("; last read") - start);
}

std::string by_us(const std::string &text, const JsonOptions &options = {}) try {
  return parse_untrusted(text, options).dump();
} catch (const JsonError &error) {
  return error.what();
}

TEST(UntrustedJson, AgreesWithTheLibraryOnValuesAndFaults) {
  // clang-format off
  const std::vector<std::string> good = {
      "a", "plain text of some length", "\\n", "\\\"", "\\\\", "\\/\\b\\f\\r\\t", "\\u0000", "\\u001B",
      "\\u00e9", "\\u20AC", "\\uffff", "\\ud83d\\ude00", "é", "€", "😀", "\x7f", "[{,:", "0", " "};
  const std::vector<std::string> bad = {
      "\\", "\"", "\\x", "\\u12", "\\u+123", "\\u-000", "\\ud83d", "\\ude00", "\\ud83d\\u0041", "\n",
      "\x1f", "\x80", "\xc0\x80", "\xed\xa0\x80", "\xf4\x90\x80\x80", "\xe2\x82", "\xff", "1e999", "]"};
  // clang-format on
  std::mt19937 random(1);
  const auto string = [&] {
    std::string text = "\"";
    for (size_t n = random() % 8; n > 0; --n)
      text += good[random() % good.size()];
    return text + "\"";
  };
  int faults = 0;
  for (int i = 0; i < 10'000; ++i) {
    std::string text = "{\"a\": " + string();
    text += ",\n " + string();
    text += ": [" + string();
    text += ", 1.5, {\"a\": null, \"a\": " + string() + "}, \"7\"]}";
    if (i % 2 == 0)
      text.insert(random() % text.size(), bad[random() % bad.size()]);
    if (i % 7 == 0)
      text.resize(random() % text.size());
    const std::string expected = by_library(text);
    // The library loses its count of columns at a number that ends a line.
    const bool lost = expected.find("column 0:") != std::string::npos;
    const std::string got = by_us(text);
    ASSERT_EQ(got.substr(lost ? got.find(':') : 0), expected.substr(lost ? expected.find(':') : 0))
        << text;
    faults += expected.starts_with('{') ? 0 : 1;
  }
  EXPECT_GT(faults, 3000);
  EXPECT_LT(faults, 7000);
}

TEST(UntrustedJson, NeverReadsAgainWhatItHasReported) {
  std::string log;
  while (log.size() < 1'300'000)
    log += "error: ‘x’ \\\\\\\"\\ud83d\\ude00\\n";
  for (const char *end : {"\"]", "\\q\"]", "\" x]"}) {
    std::string text = "[\"" + log + "\",\n\"" + log + end;
    const std::string expected = by_library(text);
    size_t reported = 0;
    const auto spoil = [&](std::string_view read) {
      ASSERT_EQ(read.data(), &text[reported]);
      std::fill_n(&text[reported], read.size(), '\0');
      reported += read.size();
    };
    EXPECT_TRUE(by_us(text, {.on_read = spoil}) == expected) << end;
    EXPECT_GT(reported, text.size() / 2);
  }
}

} // namespace
} // namespace culprit

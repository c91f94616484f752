// Reading files, and what `culprit parse` prints.
#include "server/cli/log_input.h"
#include "server/cli/parse_command.h"
#include "server/cli/print_failure.h"
#include "storage/records/failure_json.h"
#include "storage/records/json.h"
#include "tests/parsers/samples.h"

#include <archive.h>
#include <archive_entry.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

namespace culprit {
namespace {
using testing::HasSubstr;

std::string compressed(const std::string &text, int filter, int format = ARCHIVE_FORMAT_RAW) {
  std::string bytes(text.size() + 1000, '\0');
  size_t size = 0;
  archive *out = archive_write_new();
  archive_write_add_filter(out, filter);
  archive_write_set_format(out, format);
  archive_write_set_bytes_in_last_block(out, 1);
  archive_write_open_memory(out, bytes.data(), bytes.size(), &size);
  archive_entry *entry = archive_entry_new();
  archive_entry_set_pathname(entry, "log");
  archive_entry_set_filetype(entry, AE_IFREG);
  archive_write_header(out, entry);
  archive_write_data(out, text.data(), text.size());
  archive_entry_free(entry);
  EXPECT_EQ(archive_write_free(out), ARCHIVE_OK);
  return bytes.substr(0, size);
}

class LogFile : public testing::Test {
protected:
  void TearDown() override { std::filesystem::remove(path); }

  ParsedLog parse(const std::string &bytes, const ParseOptions &options = {}) {
    std::ofstream(path, std::ios::binary) << bytes;
    return parse_file(path, options);
  }

  const std::string path = testing::TempDir() + "culprit-log-" + std::to_string(getpid());
};

TEST_F(LogFile, PlainOrCompressed) {
  const ParsedLog want = parse_log(mixed_log());
  EXPECT_EQ(parse(mixed_log()), want);
  for (const int filter :
       {ARCHIVE_FILTER_GZIP, ARCHIVE_FILTER_ZSTD, ARCHIVE_FILTER_XZ, ARCHIVE_FILTER_BZIP2})
    EXPECT_EQ(parse(compressed(mixed_log(), filter)), want) << filter;
  EXPECT_EQ(parse(compressed(mixed_log(), ARCHIVE_FILTER_NONE, ARCHIVE_FORMAT_ZIP)), want);
  EXPECT_EQ(parse(""), ParsedLog());
}

TEST_F(LogFile, CutOrOversizedIsTruncated) {
  std::string log = mixed_log();
  for (int i = 0; i < 100'000; ++i)
    log += std::to_string(i * 7919) + "\n";
  for (const int filter : {ARCHIVE_FILTER_GZIP, ARCHIVE_FILTER_ZSTD}) {
    const std::string bytes = compressed(log, filter);
    for (const ParsedLog &result : {parse(bytes.substr(0, bytes.size() * 3 / 4)),
                                    parse(bytes, {.limits = {.log_bytes = 10'000}})}) {
      EXPECT_TRUE(result.truncated) << filter;
      EXPECT_EQ(result.failures.size(), 4) << filter;
    }
  }
}

TEST_F(LogFile, ErrorsNameTheFileAndTheCause) {
  const auto says = [](const std::string &text) {
    return testing::ThrowsMessage<std::runtime_error>(HasSubstr(text));
  };
  EXPECT_THAT([&] { parse_file(path); }, says("cannot read '" + path + "': No such file"));
  EXPECT_THAT([] { parse_file(testing::TempDir()); }, says("it is a folder"));
  EXPECT_THAT([&] { parse(compressed(mixed_log(), ARCHIVE_FILTER_ZSTD).substr(0, 40)); },
              says("the compressed data is damaged"));
}

TEST_F(LogFile, TheCommandGoesOnPastABadFile) {
  const ParsedLog log = parse(mixed_log());
  testing::internal::CaptureStdout();
  testing::internal::CaptureStderr();
  const int status = run_parse({path + ".missing", path}, true, {});
  EXPECT_THAT(testing::internal::GetCapturedStderr(), HasSubstr("error: cannot read"));
  EXPECT_EQ(Json::parse(testing::internal::GetCapturedStdout()), Json(log));
  EXPECT_EQ(status, 1);
}

TEST(FailureJson, RoundTripsWithNullForAbsentValues) {
  for (const Failure &failure : parse_log(mixed_log()).failures)
    EXPECT_EQ(Json::parse(dump(failure)).get<Failure>(), failure);
  const Json empty = Failure();
  EXPECT_EQ(empty.get<Failure>(), Failure());
  for (const char *key : {"test", "status", "exit_code", "file", "line", "excerpt", "log_line"})
    EXPECT_TRUE(empty.at(key).is_null()) << key;
  EXPECT_EQ(dump(ParsedLog()),
            R"({"failures":[],"flaky_passes":[],"report":null,"truncated":false})");
}

TEST(Printing, LogTextCannotDriveTheTerminal) {
  EXPECT_EQ(printable("a\x1b[2J\a\r\x7f\xC2\x9B\xFF\tz é"),
            "a\uFFFD[2J\uFFFD\uFFFD\uFFFD\uFFFD\uFFFD\tz é");
  EXPECT_EQ(printable(std::string{'\xE2', '\x80', '\xAE'}), "\uFFFD"); // Right-to-left override.
  EXPECT_EQ(
      describe(Failure{.test = "A :: \bb", .signature = "12", .summary = "s", .excerpt = "x\ny"},
               Terminal()),
      "A :: \uFFFDb: error: s [test]\n    | x\n    | y\nnote: its signature is 12\n");
}

} // namespace
} // namespace culprit

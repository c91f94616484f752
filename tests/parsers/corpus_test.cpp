// Compares the parser with the labelled corpus, by the rules in the corpus's README files.
#include "tests/support/corpus.h"

#include "parsers/text/strings.h"
#include "server/cli/log_input.h"
#include "storage/records/failure_json.h"
#include "storage/records/json.h"

#include <gmock/gmock.h>

#include <set>

namespace culprit {
namespace {
using testing::HasSubstr;

/// The names in `folder` that end in `suffix`, without it.
std::vector<std::string> samples(const std::string &folder, std::string_view suffix) {
  std::vector<std::string> names;
  for (const auto &entry : std::filesystem::directory_iterator(corpus_path(folder)))
    if (const std::string name = entry.path().filename(); name.ends_with(suffix))
      names.push_back(folder + "/" + name.substr(0, name.size() - suffix.size()));
  EXPECT_FALSE(names.empty()) << folder;
  return names;
}

Json labels_of(const std::string &name) {
  Json labels = Json::parse(read_corpus(name + ".expected.json"));
  // Two labels disagree with their logs; docs/parsing.md has the details.
  if (name == "logs/lit19-ext-statuses")
    labels["flaky_passes"] = Json::array(); // With -s, the log never names the test.
  for (Json &label : labels["failures"])
    if (name == "logs/lit22-int-clang-and-llvm" && label["test"] == "Clang :: Sema/static-assert.c")
      label["kind"] = "verify"; // It shows "expected but not seen", in Clang 22's wording.
  return labels;
}

Json with_base_name(Json value) {
  if (value["file"].is_string())
    value["file"] = parsing::base_name(value["file"].get<std::string>());
  return value;
}

void expect_labelled_fields(const Json &label, const Json &found,
                            std::initializer_list<const char *> fields) {
  for (const char *field : fields) {
    if (!label.value(field, Json()).is_null()) {
      EXPECT_EQ(found[field], label[field]) << field;
    }
  }
}

Json::const_iterator find_match(const Json &found, const Json &label) {
  const auto by = [&](std::initializer_list<const char *> fields) {
    return std::find_if(found.begin(), found.end(), [&](const Json &failure) {
      return std::ranges::all_of(fields,
                                 [&](auto field) { return failure[field] == label[field]; });
    });
  };
  if (!label["test"].is_null())
    return by({"test"});
  const auto match = label["target"].is_null() ? found.end() : by({"target"});
  return match != found.end() ? match : by({"kind", "file", "line"});
}

TEST_F(CorpusTest, EveryShapeAgreesWithItsLabel) {
  for (const std::string &name : samples("shapes", ".log")) {
    SCOPED_TRACE(name);
    const Json labels = labels_of(name)["failures"];
    const Json found = parse_log(read_corpus(name + ".log")).failures;
    EXPECT_EQ(found.size(), labels.size());
    for (size_t i = 0; i < std::min(found.size(), labels.size()); ++i)
      for (const auto &[field, value] : labels[i].items())
        EXPECT_EQ(found[i][field], value) << field;
  }
}

TEST_F(CorpusTest, EveryLogAgreesWithItsLabels) {
  for (const std::string &name : samples("logs", ".log.zst")) {
    SCOPED_TRACE(name);
    const Json labels = labels_of(name);
    const ParsedLog log = parse_file(corpus_path(name + ".log.zst"));
    EXPECT_FALSE(log.truncated);
    EXPECT_EQ(Json(log.flaky_passes), labels["flaky_passes"]);
    Json found = Json::array();
    for (const Failure &failure : log.failures) {
      found.push_back(with_base_name(failure));
      EXPECT_EQ(Json(failure).get<Failure>(), failure);
    }

    std::set<const Json *> matched;
    std::set<Json> other_files;
    for (const Json &label : labels["failures"]) {
      SCOPED_TRACE(label["test"].dump() + label["target"].dump());
      const auto match = find_match(found, label);
      ASSERT_NE(match, found.cend());
      matched.insert(&*match);
      expect_labelled_fields(
          label, *match, {"kind", "status", "exit_code", "file", "line", "directive", "sanitizer"});
      ASSERT_EQ((*match)["checks"].size(), label["checks"].size());
      for (size_t i = 0; i < label["checks"].size(); ++i)
        expect_labelled_fields(label["checks"][i], with_base_name((*match)["checks"][i]),
                               {"file", "line", "column", "directive", "message"});
      for (const Json &error : label.value("errors", Json::array()))
        other_files.insert(error["file"]);
    }
    for (const Json &failure : found)
      EXPECT_TRUE(matched.contains(&failure) || other_files.contains(failure["file"])) << failure;
  }
}

TEST_F(CorpusTest, ReportOfANewKeyIsOneCauseWithFourChecks) {
  const ParsedLog log = parse_log(read_corpus("reports/002_9c8ddb8dde72a32e.txt"));
  EXPECT_EQ(log.report, (Report{"llvm-clang-x86_64-expensive-checks-debian", "gribozavr4",
                                "test-build-unified-tree-check-all",
                                "https://lab.llvm.org/buildbot/#/builders/16/builds/8444", 115291,
                                "[AMDGPU][MIR] Serialize NumPhysicalVGPRSpillLanes"}));
  ASSERT_EQ(log.failures.size(), 1);
  const Failure &failure = log.failures[0];
  EXPECT_EQ(failure.kind, FailureKind::FileCheck);
  EXPECT_EQ(failure.summary,
            "output gained `numPhysicalVGPRSpillLanes: 0` before `vgprForAGPRCopy` (4 checks)");
  ASSERT_EQ(failure.checks.size(), 4);
  EXPECT_EQ(failure.checks[0].actual, "numPhysicalVGPRSpillLanes: 0");
  EXPECT_EQ(failure.checks[3].expected, "vgprForAGPRCopy: ''");
  EXPECT_EQ(failure.checks[3].actual, "");
}

TEST_F(CorpusTest, ReportOfASilentExitNamesTheSanitizer) {
  const ParsedLog log = parse_log(read_corpus("reports/000_6a5b10c414f5f2cd.txt"));
  ASSERT_EQ(log.failures.size(), 1);
  const Failure &failure = log.failures[0];
  EXPECT_EQ(failure.kind, FailureKind::Sanitizer);
  EXPECT_TRUE(failure.silent);
  EXPECT_EQ(failure.sanitizer, "ThreadSanitizer");
  EXPECT_EQ(failure.run_line, 2);
  EXPECT_THAT(failure.advice, HasSubstr("TSAN_OPTIONS=log_path="));
}

TEST_F(CorpusTest, ReviewCommentHasNoFailure) {
  const ParsedLog log = parse_log(read_corpus("reports/001_7577fdc9cb4d38bf.txt"));
  EXPECT_TRUE(log.failures.empty());
  EXPECT_EQ(
      log.report,
      (Report{.pr = 113303,
              .title =
                  "[AMDGPU] Improve isBasicBlockPrologue to only add necessary instructions"}));
}

} // namespace
} // namespace culprit

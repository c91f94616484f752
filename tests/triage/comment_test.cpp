#include "server/demo/temporary_folder.h"
#include "server/triage/clearance.h"
#include "server/triage/comment.h"
#include "server/triage/secrets.h"
#include "storage/records/text.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>
#include <re2/re2.h>

#include <fstream>

namespace culprit {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

const std::string sha(40, 'a');
const Commit other{.sha = std::string(40, 'b'), .title = "Earlier", .pr = 7};

/// An incident with `text` wherever a log, a commit or a builder has a say.
CommentFacts facts_with(const std::string &text, size_t items = 1) {
  const std::string sentence = "It adds " + code_span(text) + ", or " + text + ".";
  Incident incident{.id = 3, .findings = static_cast<std::int64_t>(items), .audible = true};
  incident.verdict = {.cause = Cause::Regression,
                      .advice = sentence,
                      .suspects = {{.commit = sha,
                                    .title = text,
                                    .evidence = {items, sentence},
                                    .diff = {{text, {9, true, text}}}}},
                      .remedy = {text, text, {}, text}};
  incident.failure = {.test = text, .key_line = text, .summary = text};
  incident.builders.assign(items, {.name = text, .first_number = 5, .url = text});
  incident.passing.assign(items, text);
  incident.configuration = sentence;
  return {.commit = sha, .incident = incident, .subjects = {items, text}};
}

std::string body_of(const CommentFacts &facts) { return decide_comment(facts).value().body; }

CommentFacts ended(CommentFacts facts, IncidentState state) {
  facts.existing = decide_comment(facts);
  facts.incident->state = state;
  return facts;
}

std::string render(const std::string &markdown) {
  const TemporaryFolder folder;
  const std::string in = folder.path() / "in.md";
  const std::string out = folder.path() / "out.html";
  std::ofstream(in) << markdown;
  const std::string command =
      "cmark-gfm --unsafe -e autolink -e table -e strikethrough -e tasklist '" + in + "' >'" + out +
      "'";
  EXPECT_EQ(std::system(command.c_str()), 0); // NOLINT(bugprone-command-processor)
  std::ifstream html(out);
  return {std::istreambuf_iterator<char>(html), {}};
}

/// What is left of the HTML without code and without the markup that a comment itself has.
std::string live_text(const std::string &markdown) {
  std::string html = render(markdown);
  for (const char *inert :
       {R"(^<!-- culprit:[\w:]+ -->)", R"((<pre>)?<code( class="[\w-]+")?>[^<]*</code>(</pre>)?)",
        R"((?s)<details><summary>[\w, ]+</summary>(.*?)</details>)"})
    while (RE2::Replace(&html, inert, RE2(inert).NumberOfCapturingGroups() == 1 ? "\\1" : "")) {
    }
  RE2::GlobalReplace(&html, "</?(p|strong|ul|li)>|&quot;", "");
  return html;
}

RC_GTEST_PROP(CommentText, KeepsHostileTextInert, ()) {
  const size_t length = *rc::gen::inRange(0, 25); // A long one would rarely pass for a command.
  const auto pieces = *rc::gen::container<std::vector<std::string>>(
      length, rc::gen::element<std::string>("`", "``", "```", "\n```\n", "~~~", "\n", "\n\n", "\r",
                                            " ", "    ", "@name", "#12", "GH-12", "o/r#1",
                                            "<img src=x>", "</details>", "<!--", "-->", "[a](b)",
                                            "![", "*", "__", "\\", "|", "&#64;", "www.example.org",
                                            "a@example.org", "ftp://example.org", "- ", "(", ")",
                                            "\"", ".", ":", "x", "\xff", std::string(1, '\0')));
  std::string text;
  for (const std::string &piece : pieces)
    text += piece;
  CommentFacts facts = facts_with(text, *rc::gen::element<size_t>(1, 4));
  if (*rc::gen::arbitrary<bool>())
    facts.incident->failure.checks = {{text, 1, 1, text, text, text, text}};
  if (*rc::gen::arbitrary<bool>())
    facts.incident->verdict.conflict = Commit{.sha = other.sha, .title = text};
  const Verdict flaky{.cause = Cause::Flaky, .reason = facts.incident->configuration};
  const Accusation accusation{.builder = text, .defence = defend(sha, {{text, flaky}}, "")};
  for (const std::string &body : {body_of(facts), body_of(ended(facts, IncidentState::Fixed)),
                                  clearance_body("bot", {accusation}, true)}) {
    const std::string live = live_text(body);
    RC_LOG() << body << live;
    RC_ASSERT(!RE2::PartialMatch(live, R"([<>@#&`*\[]|GH-|www|://)"));
  }
}

TEST(CommentText, StaysUnderGitHubsLimitAndFoldsItsLists) {
  for (const std::string &text :
       {std::string(9000, '`'), std::string(2999, 'x'), "x" + std::string(299, '`'),
        "http://a/" + std::string(990, 'b'), std::string("LLVM :: a.ll")}) {
    const std::string body = body_of(facts_with(text, 5000));
    EXPECT_LT(body.size(), 65'000U);
    EXPECT_THAT(body, AllOf(HasSubstr("<summary>All 5000 failures"), HasSubstr(" more\n")));
    std::string unfolded = body;
    RE2::GlobalReplace(&unfolded, "(?s)<details>.*?</details>", "");
    EXPECT_LT(std::ranges::count(unfolded, '\n'), 40);
  }
}

TEST(CommentText, LeavesOutSecretsAndPiecesOfThem) {
  CommentFacts facts = facts_with("export API_TOKEN=hunter2hunter2");
  facts.incident->failure.summary = "output gained hunter2hunter2";
  facts.incident->verdict.suspects[0].evidence = {"It adds `hunter2hunter2`."};
  facts.incident->verdict.advice = facts.incident->configuration =
      "See `export API_TOKEN=hunt...`.";
  facts.incident->builders[0].url = "https://user:hunter2@example.org/";
  EXPECT_THAT(body_of(facts), AllOf(Not(HasSubstr("hunt")), HasSubstr("looks like a secret")));
}

TEST(CommentText, KeepsTheWordsThatOnlyShareALineWithASecret) {
  CommentFacts facts = facts_with("clang-x86");
  facts.incident->failure.command = "CACHE_TOKEN='a hunter2' c++ -c /b/clang-x86/a.cpp";
  facts.incident->verdict.suspects[0].evidence = {"It adds `hunter2` to `a.cpp`."};
  EXPECT_THAT(body_of(facts), AllOf(HasSubstr("broken `clang-x86`"), HasSubstr("on** `clang-x86`"),
                                    HasSubstr("to `a.cpp`"), Not(HasSubstr("hunt"))));
}

TEST(CommentText, LeavesOutASecretThatIsRepeatedWithoutItsName) {
  for (const char *command : {"API_TOKEN=hunter2hunter2 tool", "tool --password hunter2hunter2 x",
                              "git clone https://me:hunter2hunter2@example.org/r"}) {
    CommentFacts facts = facts_with("refused hunter2hunter2 twice");
    facts.incident->failure.command = command;
    EXPECT_THAT(body_of(facts), Not(HasSubstr("hunt"))) << command;
  }
}

TEST(CommentText, ShowsACompileErrorOnce) {
  CommentFacts facts = facts_with("text");
  facts.incident->failure = {.key_line = "a.cpp:1:1: error: no member",
                             .summary = "a.cpp: no member"};
  EXPECT_THAT(body_of(facts), HasSubstr("```diff\n! a.cpp:1:1: error: no member\n@@"));
}

TEST(CommentText, TellsSecretsFromACompilersWords) {
  for (const std::string &line :
       std::vector<std::string>{"ghp_" + std::string(36, 'a'),
                                "AKIA" + std::string(16, 'A'),
                                "GITHUB_TOKEN=abc",
                                "AWS_SECRET_ACCESS_KEY=abc/def",
                                "curl -H 'Authorization: Basic dXNlcjpwYXNz'",
                                "git clone https://me:pw@example.org/r",
                                "login --password hunter2",
                                "db_password: hunter2",
                                R"({"token": "0123456789abcdef0123456789"})",
                                "-----BEGIN RSA PRIVATE KEY-----",
                                "https://example.org/a?sig=0123456789",
                                "curl -u me:hunter2 https://example.org",
                                "https://" + std::string(40, 'a') + "@example.org/r",
                                "DB_PASS=hunter2",
                                "SIGNING_KEY=hunter2hunter2",
                                "cmake -DTOKEN=hunter2",
                                "AccountKey=aHVudGVyMg==",
                                "GITHUB_TOKEN: hunter2hunter2",
                                "https://hooks.slack.com/services/T0/B0/x",
                                "x%3Aghp_" + std::string(36, 'a'),
                                "sshpass -p hunter2 ssh a",
                                "b3BlbnNzaC1rZXktdjEAAAAA",
                                "pypi-AgEIcHlwaS5vcmcC"})
    EXPECT_TRUE(looks_secret(line)) << line;
  for (const char *line :
       {"Token = Lex.getTok();", "error: unexpected token: ')'", "if (Kind==TOKEN_EOF)",
        "%t = call token @llvm.coro.id()", "Token = consumeAnyTokenAndReturnIt();",
        "llvm::Secret::get()", "key: numPhysicalVGPRSpillLanes",
        "https://lab.example.org:8010/#/builders/1", "-DLLVM_ENABLE_ASSERTIONS=ON",
        "-DPASS_NAME=licm", "OPT_PASS=instcombine", "-DHAS_KEY=1", "case EOF_TOKEN: return;",
        "ld -u sym:a", "PWD=/b/build", "ssh://git@example.org/r"})
    EXPECT_FALSE(looks_secret(line)) << line;
}

TEST(CommentText, SaysWhatTheVerdictAndTheIncidentKnow) {
  CommentFacts facts = facts_with("text");
  Verdict &verdict = facts.incident->verdict;
  verdict.remedy = {"ninja check", "update.py", {other, {.sha = sha}}, "git revert"};
  EXPECT_THAT(body_of(facts), AllOf(HasSubstr("\nninja check\n"), HasSubstr("\nupdate.py\n"),
                                    HasSubstr("\ngit revert\n"), HasSubstr("builds on it: #7.")));
  verdict.exposed = true;
  EXPECT_THAT(body_of(facts), AllOf(HasSubstr("have exposed"), Not(HasSubstr("broken"))));
  verdict.conflict = other;
  EXPECT_THAT(body_of(facts), HasSubstr("aaaaaaaaaa and the earlier #7 together"));
  facts = ended(facts, IncidentState::Fixed);
  facts.incident->fix = other;
  EXPECT_THAT(body_of(facts), AllOf(HasSubstr("fixed by #7"), Not(HasSubstr("git revert"))));
}

TEST(CommentText, IsNeitherMadeNorChangedUnderAMuteExceptToRetract) {
  CommentFacts facts = facts_with("text");
  CommentFacts fixed = ended(facts, IncidentState::Fixed);
  facts.incident->muted_until = fixed.incident->muted_until = 1;
  EXPECT_FALSE(decide_comment(facts));
  EXPECT_FALSE(decide_comment(fixed));
  facts.existing = fixed.existing;
  facts.incident->verdict.cause = Cause::Unknown;
  EXPECT_EQ(decide_comment(facts).value().state, CommentState::Retracted);
}

TEST(Clearance, NeedsAnotherExplanationForEveryFailure) {
  const auto blaming = [](const std::string &commit, std::optional<Commit> conflict = {}) {
    return ExplainedFailure{
        "t", {.cause = Cause::Regression, .suspects = {{commit}}, .conflict = std::move(conflict)}};
  };
  const ExplainedFailure flake{"t", {.cause = Cause::Flaky}};
  EXPECT_NE(defend(sha, {flake, blaming(other.sha)}, ""), "");
  EXPECT_EQ(defend(sha, {}, ""), "");
  EXPECT_EQ(defend(sha, {flake, {"undecided"}}, ""), "");
  EXPECT_EQ(defend(sha, {flake, blaming(sha)}, ""), "");
  EXPECT_EQ(defend(sha, {blaming(other.sha, Commit{.sha = sha})}, ""), "");
}

} // namespace
} // namespace culprit

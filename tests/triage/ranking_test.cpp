// The signals that order commits when nothing is certain: words, nature, order and reach.
#include "server/config/config.h"
#include "server/triage/evidence.h"
#include "server/triage/log_words.h"
#include "storage/records/incident.h"
#include "tests/triage/edits.h"

#include <gmock/gmock.h>

namespace culprit {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

const Layout &layout() {
  static const Layout llvm = default_config().layout;
  return llvm;
}

Candidate commit(const std::string &message, const std::vector<Changes> &edits) {
  Changes all{.known = true};
  for (const Changes &one : edits)
    all.files.push_back(one.files.front());
  index_commit(all, message);
  return {.commit = {.sha = std::string(40, 'a')}, .changes = std::make_shared<Changes>(all)};
}

std::vector<Evidence> weigh(const std::vector<Candidate> &range, const Failure &failure,
                            int crowd = 1) {
  Clues clues = find_clues(failure, "", layout());
  clues.crowd = crowd;
  return weigh_commits(range, clues, layout(), no_end);
}

std::vector<std::string_view> signals_of(const Evidence &evidence) {
  std::vector<std::string_view> names;
  names.reserve(evidence.amounts.size());
  for (const auto &[signal, amount] : evidence.amounts)
    names.push_back(signal->name);
  return names;
}

std::vector<std::string> stems(std::string_view text) {
  std::vector<std::string> found;
  for_each_word(text, [&](std::string_view stem, std::string_view) { found.emplace_back(stem); });
  return found;
}

constexpr const char *source = "llvm/lib/IR/Sundry.cpp";
constexpr const char *test_file = "llvm/test/Transforms/Peel/wobble-guard.ll";
Failure failing_test() { return {.test = "LLVM :: Transforms/Peel/wobble-guard.ll"}; }
Candidate bystander() { return commit("Tidy", {edit(source, "f();")}); }

TEST(Words, MeetAcrossSpellings) {
  EXPECT_THAT(stems("X86DAGCombiner"), ElementsAre("x86", "dag", "x86dag", "combin", "dagcombin"));
  for (const char *text :
       {"LoopVectorize", "loop-vectorizer", "loop vectorization", "loop_vectorized"})
    EXPECT_THAT(stems(text), Contains("loopvectoriz")) << text;
  EXPECT_THAT(stems("0x7fa09aedebbe 12ab, a"), ElementsAre());
  EXPECT_THAT(stems(std::string(100, 'a') + " \xff\xfe"), ElementsAre());
}

TEST(Words, KnowWhatIsCommon) {
  EXPECT_FALSE(is_rare("getOperand"));
  EXPECT_TRUE(is_rare("getWobbleGuard"));
}

TEST(Ranking, TheScaleDoesNotDependOnTheRange) {
  for (const size_t size : {1, 20, 500})
    EXPECT_EQ(weigh(std::vector(size, bystander()), failing_test()).front().weight, 1) << size;
}

TEST(Ranking, SharedWordsCountButNeverBlame) {
  const std::pair<const char *, Candidate> rows[] = {
      {"words_in_message", commit("Guard against wobbles", {edit(source, "f();")})},
      {"words_in_paths", commit("Tidy", {edit("llvm/lib/IR/Wobble.cpp", "f();")})},
      {"words_in_lines", commit("Tidy", {edit(source, "x = wobble;")})},
      {"words_nearby", commit("Tidy", {edit(source, "f();", "", "int wobble;")})},
  };
  for (const auto &[signal, candidate] : rows) {
    const Evidence evidence = weigh({bystander(), candidate}, failing_test()).back();
    EXPECT_THAT(signals_of(evidence), ElementsAre(signal));
    EXPECT_GT(evidence.weight, 1.5) << signal;
    EXPECT_EQ(evidence.reach, 1) << signal;
    EXPECT_FALSE(evidence.strong) << signal;
    EXPECT_THAT(evidence.sentences, ElementsAre(HasSubstr("`wobble`")));
  }
}

TEST(Ranking, AWordThatTheWholeRangeHasSaysNothing) {
  const Candidate wobbly = commit("Wobble", {edit(source, "f();")});
  EXPECT_EQ(weigh(std::vector(20, wobbly), failing_test()).front().weight, 1);
}

TEST(Ranking, APlaceInTheRangeCountsForNothing) {
  std::vector range = {commit("Wobble less", {edit(source, "f();")}), bystander(),
                       commit("Add a guard", {edit(source, "peel();")})};
  const std::vector<Evidence> forward = weigh(range, failing_test());
  std::ranges::reverse(range);
  const std::vector<Evidence> backward = weigh(range, failing_test());
  for (size_t i = 0; i < range.size(); ++i)
    EXPECT_EQ(forward[i].weight, backward[range.size() - 1 - i].weight);
}

TEST(Ranking, ALaterChangeToTheTestSpeaksForEarlierCommits) {
  Changes added = edit(test_file, "ret");
  added.files[0].status = FileStatus::Added;
  const Candidate editor = commit("Update", {edit(test_file, "ret")});
  const auto all =
      weigh({bystander(), commit("Add", {added}), editor, bystander()}, failing_test());
  EXPECT_THAT(signals_of(all[0]), ElementsAre("test_added_later"));
  EXPECT_THAT(signals_of(all[1]), Contains("site_changed_later"));
  EXPECT_THAT(signals_of(all[2]), Not(Contains("site_changed_later")));
  EXPECT_EQ(all[3].weight, 1);
}

TEST(Ranking, OneTestOfACrowdGivesNoWordsEither) {
  const Candidate editor = commit("Update wobble-guard.ll", {edit(test_file, "ret")});
  const Evidence evidence = weigh({editor}, failing_test(), 20).front();
  EXPECT_FALSE(evidence.strong);
  EXPECT_NEAR(evidence.weight, 1, 0.2);
}

TEST(Ranking, NoFunctionalChangeIsNoExcuseForABuildError) {
  const Candidate harmless = commit("Tidy. NFC", {edit("llvm/include/llvm/A.h", "f();")});
  EXPECT_LT(weigh({harmless}, failing_test()).front().weight, 1);
  EXPECT_EQ(weigh({harmless}, {.kind = FailureKind::Compile}).front().weight, 1);
}

TEST(Ranking, WordsCountForLessBesideABetterMatch) {
  const Candidate faint = commit("Peel", {edit(source, "f();")});
  const Candidate close = commit("Wobble guard", {edit("llvm/lib/IR/WobbleGuard.cpp", "f();")});
  const double beside_close = weigh({faint, close}, failing_test()).front().weight;
  EXPECT_GT(beside_close, 1);
  EXPECT_LT(beside_close, weigh({faint, bystander()}, failing_test()).front().weight);
}

TEST(Ranking, NewBehaviourIsRiskier) {
  const auto signals = [](const std::string &title, const std::vector<Changes> &edits) {
    return signals_of(weigh({commit(title, edits)}, {.test = "LLVM :: zork.ll"}).front());
  };
  const Changes code = edit(source, "f();");
  const Changes test = edit("llvm/test/b.ll", "ret");
  EXPECT_THAT(signals("[IR][x] core: Teach it a trick", {code}), ElementsAre("extends"));
  EXPECT_THAT(signals("Do not add it", {code}), ElementsAre());
  EXPECT_THAT(signals("", {code, test}), ElementsAre("comes_with_tests"));
  EXPECT_THAT(signals("", {edit("llvm/test/lit.cfg.py", "x"), test}), ElementsAre());
}

TEST(Ranking, ATestsCommandsTellWhatItRuns) {
  const auto signals = [](const char *text, const std::vector<Changes> &edits,
                          const char *test = "LLVM :: zork.ll") {
    Candidate candidate = commit("", edits);
    candidate.test_words =
        std::make_shared<TestWords>(words_of_test(text, find_clues({.test = test}, "", layout())));
    return signals_of(weigh({candidate}, {.test = test}).front());
  };
  const Changes pass = edit("llvm/lib/Transforms/A.cpp", "f();");
  EXPECT_THAT(signals("# RUN: llvm-mc %s", {pass}), Contains("seldom_run"));
  EXPECT_THAT(signals("; RUN: opt %s", {pass}), Not(Contains("seldom_run")));
  EXPECT_THAT(signals("; DEFINE: %{a} = opt\n; RUN: %{a}", {pass}), Not(Contains("seldom_run")));
  EXPECT_THAT(signals("no commands", {pass}), Not(Contains("seldom_run")));
  EXPECT_THAT(signals("# RUN: llvm-mc %s", {pass, edit(source, "f();")}),
              Not(Contains("seldom_run")));
  EXPECT_THAT(signals("// RUN: %clang -O2 %s", {pass}, "Clang :: zork.c"),
              Not(Contains("seldom_run")));

  const Changes tool = edit("llvm/tools/llvm-nm/A.cpp", "f();");
  EXPECT_THAT(signals("# RUN: llvm-mc %s", {tool}), Contains("unnamed_component"));
  EXPECT_THAT(signals("# RUN: llvm-nm %s", {tool}), Not(Contains("unnamed_component")));
}

TEST(Reach, ASanitizersSuiteTellsItsRuntime) {
  const auto reach = [](const char *path) {
    return weigh({commit("", {edit(path, "f();")})}, {.test = "ThreadSanitizer-x86_64 :: a.c"})
        .front()
        .reach;
  };
  EXPECT_EQ(reach("compiler-rt/lib/tsan/a.cpp"), 1);
  EXPECT_EQ(reach("compiler-rt/lib/sanitizer_common/a.cpp"), 1);
  EXPECT_EQ(reach("compiler-rt/lib/msan/a.cpp"), signals::unnamed_component.factor);
}

TEST(Reach, AnotherProjectsLitConfigIsFarOff) {
  const auto reach = [](const char *path) {
    return weigh({commit("", {edit(path, "x = 1")})}, {.test = "Clang :: Sema/a.c"}).front().reach;
  };
  EXPECT_EQ(reach("clang/test/lit.cfg.py"), 1);
  EXPECT_EQ(reach("llvm/test/lit.cfg.py"), signals::test_support.factor);
}

TEST(Reach, AnLldbTestReadsTheProgramBesideIt) {
  const auto evidence = [](const std::string &path) {
    return weigh({commit("", {edit("lldb/test/API/" + path, "f();")})},
                 {.test = "lldb-api :: lang/c/zork/TestZork.py"})
        .front();
  };
  EXPECT_THAT(signals_of(evidence("lang/c/zork/main.c")), Contains("test_input_changed"));
  EXPECT_TRUE(evidence("lang/c/other/main.c").against);
  EXPECT_THAT(signals_of(evidence("lang/c/zork/TestOther.py")),
              Not(Contains("test_input_changed")));
}

TEST(Reach, ABuildErrorComesFromWhatTheCompilerReads) {
  const auto reach = [](const std::string &failing, const std::string &changed) {
    const Failure error{.kind = FailureKind::Compile,
                        .target = "a.o",
                        .file = "/b/clang/llvm-project/" + failing,
                        .command = "c++ -I/b/llvm/include -I/b/lib/clang/20/include"};
    return weigh({commit("Tidy", {edit(changed, "f();")})}, error).front().reach;
  };
  const double apart = signals::not_included.factor;
  EXPECT_EQ(reach("llvm/lib/IR/A.cpp", source), apart);
  EXPECT_EQ(reach("llvm/lib/IR/A.cpp", "llvm/include/llvm/B.h"), 1);
  EXPECT_EQ(reach("llvm/lib/IR/A.cpp", "llvm/utils/TableGen/B.cpp"), 1);
  EXPECT_GT(reach("compiler-rt/lib/a.cpp", "clang/lib/Sema/B.cpp"), apart);
}

TEST(Reach, IsTheSameInARepositoryOfOneProject) {
  const Failure failure{.test = "LLVM :: CodeGen/X86/a.ll"};
  const std::tuple<std::string, std::string, double> rows[] = {
      {"llvm", "lib/Target/X86/A.cpp", 1},
      {"llvm", "lib/Target/ARM/A.cpp", signals::other_backend.factor},
      {"llvm", "tools/llvm-nm/A.cpp", signals::unnamed_component.factor},
      {"llvm", "utils/gn/BUILD.gn", signals::inert.factor},
      {"clang", "lib/Sema/A.cpp", signals::other_project.factor},
  };
  for (const auto &[project, path, want] : rows) {
    Changes alone = edit(path, "f();");
    alone.files[0].sole_project = project;
    EXPECT_EQ(weigh({commit("", {alone})}, failure).front().reach, want) << path;
    EXPECT_EQ(weigh({commit("", {edit(project + "/" + path, "f();")})}, failure).front().reach,
              want)
        << path;
  }
}

TEST(Reach, ACrashInAHeaderDoesNotTellTheProject) {
  const Failure crash{.kind = FailureKind::Crash, .file = "llvm/include/llvm/Support/Casting.h"};
  EXPECT_FALSE(weigh({commit("", {edit("lldb/source/A.cpp", "f();")})}, crash).front().against);
}

TEST(Ranking, ACompilersCrashDoesNotPointAtItsInput) {
  const Failure crash{.kind = FailureKind::Crash,
                      .target = "lib/IR/CMakeFiles/Core.dir/Sundry.cpp.o",
                      .key_line = "Stack dump:",
                      .excerpt =
                          "Stack dump:\n1. llvm/lib/IR/Sundry.cpp:3:1: current parser token"};
  EXPECT_EQ(weigh({bystander()}, crash).front().weight, 1);

  Failure of_gcc = crash;
  of_gcc.excerpt = of_gcc.key_line = "llvm/lib/IR/Sundry.cpp:3:1: internal compiler error: in f";
  EXPECT_THAT(signals_of(weigh({bystander()}, of_gcc).front()), Contains("named_file_changed"));
  EXPECT_FALSE(find_clues(of_gcc, "", layout()).fresh_toolchain);
}

} // namespace
} // namespace culprit

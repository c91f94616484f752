#include "server/config/config.h"
#include "server/triage/areas.h"
#include "server/triage/evidence.h"
#include "storage/records/incident.h"
#include "tests/triage/edits.h"

#include <gmock/gmock.h>

namespace culprit {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const Layout &layout() {
  static const Layout llvm = default_config().layout;
  return llvm;
}

Evidence weigh(const Changes &changes, const Clues &clues, const Layout &layout) {
  return weigh_commits({{.changes = std::make_shared<Changes>(changes)}}, clues, layout, no_end)[0];
}

Failure gained(const std::string &line, const std::string &test = "LLVM :: CodeGen/X86/a.ll") {
  return {.kind = FailureKind::FileCheck,
          .test = test,
          .checks = {{.line = 9,
                      .directive = "CHECK-NEXT",
                      .expected = "stackSize: 16",
                      .actual = line,
                      .intruding = true}}};
}

enum class Want { Strong, Plausible, Against };

Want classify(const Changes &changes, const Failure &failure, std::string_view context = "") {
  const Evidence evidence = weigh(changes, find_clues(failure, context, layout()), layout());
  EXPECT_THAT(evidence.sentences, testing::Not(IsEmpty()));
  if (evidence.against)
    return Want::Against;
  return evidence.strong ? Want::Strong : Want::Plausible;
}

constexpr const char *source = "llvm/lib/CodeGen/Printer.cpp";

TEST(Evidence, ForAnIntrudingLine) {
  const std::string prints = "print(\"laneBudget\");";
  const std::tuple<const char *, Changes, Want> rows[] = {
      {"prints the key", edit(source, prints), Want::Strong},
      {"declares the name", edit(source, "int laneBudget;"), Want::Strong},
      {"uses a name the file had", edit(source, "f(laneBudget);", "", "int laneBudget;"),
       Want::Plausible},
      {"stops printing it", edit(source, "f();", prints), Want::Plausible},
      {"names it in a comment", edit(source, "f(); // laneBudget: 0"), Want::Plausible},
      {"only comments", edit(source, "// laneBudget: 0"), Want::Against},
      {"documents it", edit("llvm/docs/MIR.rst", "laneBudget: 0"), Want::Against},
      {"checks it in another test", edit("llvm/test/CodeGen/X86/b.ll", "laneBudget: 0"),
       Want::Against},
      {"prints it in another project", edit("mlir/lib/IR/P.cpp", prints), Want::Against},
      {"prints it in another backend", edit("llvm/lib/Target/ARM/P.cpp", prints), Want::Against},
      {"prints it in the test's backend", edit("llvm/lib/Target/X86/P.cpp", prints), Want::Strong},
      {"changes the test", edit("llvm/test/CodeGen/X86/a.ll", "ret"), Want::Strong},
      {"adds a remark to the test", edit("llvm/test/CodeGen/X86/a.ll", "; Why."), Want::Plausible},
      {"adds a check to the test", edit("llvm/test/CodeGen/X86/a.ll", "; GCN: x"), Want::Strong},
      {"changes what tests include", edit("llvm/test/CodeGen/X86/a.inc", "x"), Want::Plausible},
      {"changes code about documents", edit("llvm/lib/doc/a.cpp", "f();"), Want::Plausible},
      {"changes its namesake in clang", edit("clang/test/CodeGen/X86/a.ll", "ret"), Want::Against},
      {"changes lit's config", edit("llvm/test/lit.cfg.py", "x = 1"), Want::Plausible},
      {"changes a folder of no project", edit("cmake/Modules/A.cmake", "set(A)"), Want::Plausible},
  };
  for (const auto &[name, changes, want] : rows)
    EXPECT_EQ(classify(changes, gained("laneBudget: 0")), want) << name;
}

TEST(Evidence, APlainWordCountsOnlyAsAKey) {
  EXPECT_EQ(classify(edit(source, "print(\"budget\");"), gained("budget: 0")), Want::Strong);
  EXPECT_EQ(classify(edit(source, "print(\"budget\");"), gained("over budget")), Want::Plausible);
  EXPECT_EQ(classify(edit(source, "print(\"error\");"), gained("error: bad")), Want::Plausible);
}

TEST(Evidence, PointsAtTheLineThatAddsTheName) {
  const Evidence evidence = weigh(edit(source, "f();\nprint(\"laneBudget\");"),
                                  find_clues(gained("laneBudget: 0"), "", layout()), layout());
  EXPECT_EQ(evidence.exhibit.value().line.text, "print(\"laneBudget\");");
  EXPECT_THAT(evidence.sentences[0],
              HasSubstr("adds `laneBudget`, which the output gained, at `Printer.cpp:3`"));
}

TEST(Evidence, AddingANameCannotMakeItGoMissing) {
  const Evidence evidence = weigh(edit(source, "int stackSize;"),
                                  find_clues(gained("laneBudget: 0"), "", layout()), layout());
  EXPECT_FALSE(evidence.strong);
  EXPECT_THAT(evidence.sentences[0], HasSubstr("which the failing line mentions"));
}

TEST(Evidence, ASecondStageDependsOnTheCompilerAndItsBackend) {
  for (const char *path : {"clang/lib/CodeGen/CGExpr.cpp", "llvm/lib/Target/ARM/ISel.cpp"}) {
    EXPECT_EQ(classify(edit(path, "f();"), gained("x"), "ninja check 1"), Want::Against);
    EXPECT_EQ(classify(edit(path, "f();"), gained("x"), "clang-armv8-2stage"), Want::Plausible);
  }
}

TEST(Evidence, ForBuildErrorsAndCrashes) {
  const Failure compile{
      .kind = FailureKind::Compile,
      .file = R"(C:\b\llvm-project\clang\lib\Sema\..\Sema\A.cpp)",
      .key_line = "A.cpp:4:2: error: no member named 'getLaneCount' in 'llvm::VectorShape'"};
  EXPECT_EQ(classify(edit("llvm/include/llvm/V.h", "", "int getLaneCount();"), compile),
            Want::Strong);
  EXPECT_EQ(classify(edit(source, "VectorShape shape;"), compile), Want::Plausible);
  EXPECT_EQ(classify(edit("clang/lib/Sema/A.cpp", "f();"), compile), Want::Strong);

  Failure quoting = compile;
  quoting.excerpt = "  4 | WobbleReader reader(shape.getLaneCount());";
  EXPECT_EQ(classify(edit("llvm/include/llvm/W.h", "WobbleReader reader;"), quoting),
            Want::Plausible);

  Failure far = compile;
  far.line = 200;
  Changes long_file = edit("clang/lib/Sema/A.cpp", "f();");
  long_file.files[0].line_count = 300;
  EXPECT_EQ(classify(long_file, far), Want::Plausible);

  const Failure link{.kind = FailureKind::Link,
                     .symbols = {"llvm::Shape<int>::countLanes(int) const"}};
  EXPECT_EQ(classify(edit(source, "s.countLanes(1);"), link), Want::Strong);

  const Failure crash{
      .kind = FailureKind::Crash, .test = "LLVM :: a.ll", .symbols = {"llvm::Sink::run"}};
  EXPECT_EQ(classify(edit(source, "void Sink::run() { f(); }"), crash), Want::Strong);
  EXPECT_EQ(classify(edit(source, "void Hoist::run() { f(); }"), crash), Want::Plausible);
}

TEST(Evidence, IsStrongOnlyWhenItIsSpecific) {
  const Failure pass_test{.test = "LLVM :: Transforms/MergeICmps/a.ll"};
  const Failure crash{.kind = FailureKind::Crash, .file = source, .line = 5};
  Failure far_crash = crash;
  far_crash.line = 90;
  const Failure message{.test = "LLVM :: a.ll",
                        .excerpt = "opt: section 3 lies outside\nof the table"};
  const Failure unnamed{.kind = FailureKind::FileCheck, .file = "/b/llvm/test/MC/a.s", .line = 90};
  const Failure option{.kind = FailureKind::Compile,
                       .key_line = "error: unknown argument: '--pack-lanes'"};
  const Failure noted{
      .kind = FailureKind::Compile,
      .file = "llvm/lib/A.cpp",
      .excerpt = "llvm/include/B.h:2:1: note: candidate\n  2 | void run(int first, int second);"};
  Failure guess = gained("laneBudget: 0");
  guess.checks[0].intruding = false;
  const std::tuple<const char *, Changes, Failure, Want> rows[] = {
      {"the test's pass", edit("llvm/lib/Transforms/MergeICmps.cpp", "f();"), pass_test,
       Want::Strong},
      {"its neighbour", edit("llvm/lib/Transforms/MergeICmpsUtils.cpp", "f();"), pass_test,
       Want::Plausible},
      {"at the assertion", edit(source, "f();"), crash, Want::Strong},
      {"far from the assertion", edit(source, "f();"), far_crash, Want::Plausible},
      {"a new message", edit(source, R"(fail("section %d lies outside of the table");)"), message,
       Want::Strong},
      {"a moved message",
       edit(source, R"(f("lies outside of the table");)", R"(g("lies outside of the table");)"),
       message, Want::Plausible},
      {"the check file of an unnamed test", edit("llvm/test/MC/a.s", "nop"), unnamed, Want::Strong},
      {"the line of a note", edit("llvm/include/B.h", "void run(int first, int second);"), noted,
       Want::Strong},
      {"that line elsewhere", edit("llvm/include/C.h", "void run(int first, int second);"), noted,
       Want::Plausible},
      {"an option", edit(source, R"(pass("--pack-lanes");)"), option, Want::Strong},
      {"prints the nearest line", edit(source, R"(print("laneBudget");)"), guess, Want::Strong},
      {"only declares its name", edit(source, "int laneBudget;"), guess, Want::Plausible},
  };
  for (const auto &[name, changes, failure, want] : rows)
    EXPECT_EQ(classify(changes, failure), want) << name;
}

TEST(Evidence, ANewStringThatTheCommandPrintedIsStrong) {
  Failure nearest = gained("valueTypeList: 58");
  nearest.checks[0].intruding = false;
  Failure dump = gained("x");
  dump.excerpt = "Input was:\n  12: valueTypeList: 58";
  const Failure message{.test = "LLVM :: a.ll", .excerpt = "llc: bad key 'valueTypeList'"};
  const Failure unit{.kind = FailureKind::UnitTest,
                     .test = "LLVM-Unit :: IR/IRTests/A/B",
                     .excerpt = "  Which is: \"valueTypeList\""};
  for (const Failure &failure : {nearest, dump, message, unit}) {
    SCOPED_TRACE(failure.excerpt);
    EXPECT_EQ(classify(edit(source, R"(map("valueTypeList", v);)"), failure), Want::Strong);
    for (const char *line : {"int valueTypeList;", R"(fail("expected one valueTypeList here");)"})
      EXPECT_EQ(classify(edit(source, line), failure), Want::Plausible) << line;
  }
}

TEST(Evidence, ANewFunctionInACrashIsStrong) {
  const Failure deep{.kind = FailureKind::Crash,
                     .test = "LLVM :: a.ll",
                     .symbols = {"a", "b", "c", "d", "e", "f", "llvm::Sink::getValueList"}};
  const Failure asserted{.kind = FailureKind::Crash,
                         .test = "LLVM :: a.ll",
                         .key_line = "a.cpp:1: f(): Assertion `S.getValueList()' failed."};
  for (const Failure &failure : {deep, asserted}) {
    EXPECT_EQ(classify(edit(source, "int Sink::getValueList() { f(); }"), failure), Want::Strong);
    EXPECT_EQ(classify(edit(source, "void g() { getValueList(); }"), failure), Want::Plausible);
  }
  EXPECT_EQ(classify(edit(source, "int Hoist::getValueList() { f(); }"), deep), Want::Plausible);
}

TEST(Evidence, MoreFramesCountWhenACompilerCrashes) {
  Failure crash{.kind = FailureKind::Crash, .symbols = {"a", "b", "c", "llvm::Sink::run"}};
  EXPECT_EQ(classify(edit(source, "void Sink::run() { f(); }"), crash), Want::Plausible);
  crash.target = "lib/A.cpp.o";
  EXPECT_EQ(classify(edit(source, "void Sink::run() { f(); }"), crash), Want::Strong);
}

TEST(Evidence, AnUnknownNameComesFromItsHeaderOrItsUser) {
  const char *user = "clang/lib/Sema/A.cpp";
  for (const std::string name : {"getLaneCount", "getLane"}) {
    const Failure compile{.kind = FailureKind::Compile,
                          .file = user,
                          .key_line = "error: no member named '" + name + "' in 'Shape'"};
    const Failure link{.kind = FailureKind::Link,
                       .file = user,
                       .key_line = "ld.lld: error: undefined symbol: " + name + "()",
                       .symbols = {name}};
    for (const Failure &failure : {compile, link}) {
      const std::string call = name + "();";
      EXPECT_EQ(classify(edit("llvm/include/V.h", "", "int " + call), failure), Want::Strong);
      EXPECT_EQ(classify(edit(user, call), failure), Want::Strong);
      EXPECT_EQ(classify(edit(source, call), failure), Want::Plausible);
      EXPECT_EQ(classify(edit(source, "int " + name + "() { f(); }"), failure), Want::Plausible);
    }
  }
}

TEST(Evidence, TouchingOneTestOfACrowdIsNotStrong) {
  const auto touching = [](std::initializer_list<std::string> names, const char *line = "ret") {
    Changes changes{.known = true};
    for (const std::string &name : names)
      changes.files.push_back(edit("llvm/test/CodeGen/X86/" + name, line).files[0]);
    return changes;
  };
  Clues clues = find_clues(gained("x"), "", layout());
  clues.crowd = 2;
  const auto is_strong = [&](const Changes &changes) {
    return weigh(changes, clues, layout()).strong;
  };
  EXPECT_FALSE(is_strong(touching({"a.ll", "y.ll", "z.ll"})));
  EXPECT_TRUE(is_strong(touching({"a.ll"}, "; CHECK-NEXT: stackSize: 16")));
  clues.crowd_tests = std::make_shared<TestsByName>(
      TestsByName{{"a.ll", "CodeGen/X86/a.ll"}, {"b.ll", "CodeGen/X86/b.ll"}});
  EXPECT_FALSE(is_strong(touching({"a.ll", "y.ll", "z.ll"})));
  EXPECT_TRUE(is_strong(touching({"a.ll", "b.ll"})));
}

TEST(Evidence, LitTestsCannotBreakAUnitTest) {
  const Failure unit{.kind = FailureKind::UnitTest, .test = "LLVM-Unit :: IR/IRTests/A/B"};
  for (const char *path : {"llvm/test/IR/a.ll", "llvm/test/IR/Inputs/a.h", "llvm/test/lit.cfg.py"})
    EXPECT_EQ(classify(edit(path, "x"), unit), Want::Against) << path;
  for (const char *path : {"llvm/test/Unit/lit.cfg.py", "llvm/unittests/IR/A.cpp"})
    EXPECT_EQ(classify(edit(path, "x"), unit), Want::Plausible) << path;
}

TEST(Evidence, AnExcerptCanTellItsTest) {
  for (const char *excerpt : {R"(C:\b\test\Sema\Output\a.c.tmp.o: bad format)",
                              "0. Program arguments: clang -c /b/clang/test/Sema/a.c"})
    EXPECT_EQ(find_clues({.excerpt = excerpt}, "", layout()).test, "Sema/a.c");
}

TEST(Evidence, RemovingAFileThatIsNotFoundIsStrong) {
  const char *line = "A.cpp:1:1: fatal error: 'llvm/V.h' file not found";
  const Failure failure{.kind = FailureKind::Compile, .file = "A.cpp", .key_line = line};
  Changes changes = edit("llvm/include/llvm/V.h", "", "int v;");
  EXPECT_EQ(classify(changes, failure), Want::Plausible);
  changes.files[0].status = FileStatus::Deleted;
  EXPECT_EQ(classify(changes, failure), Want::Strong);
}

TEST(Evidence, BringingInAWarningIsStrong) {
  const char *groups = "clang/include/clang/Basic/DiagnosticGroups.td";
  const char *flags = "llvm/cmake/modules/Flags.cmake";
  const std::string group = "def A : DiagGroup<\"odd-cast\">;";
  const std::tuple<const char *, Changes, const char *, bool> rows[] = {
      {"teaches the compiler", edit(groups, group), "stage2", true},
      {"teaches a compiler that is not used", edit(groups, group), "stage1", false},
      {"edits its group", edit(groups, group, "def B : DiagGroup<\"odd-cast\">;"), "stage2", false},
      {"asks for it", edit(flags, "append(-Wodd-cast)"), "", true},
      {"stops silencing it", edit(flags, "f()", "append(-Wno-odd-cast)"), "", true},
      {"silences it", edit(flags, "append(-Wno-odd-cast)"), "", false},
      {"asks for another", edit(flags, "append(-Wodd-cast-size)"), "", false},
      {"asks for it above", edit("clang/lib/CMakeLists.txt", "f(-Wodd-cast)"), "", true},
      {"asks for it elsewhere", edit("clang/tools/CMakeLists.txt", "f(-Wodd-cast)"), "", false},
  };
  for (const std::string ending : {"[-Werror,-Wodd-cast]", "[-Werror=odd-cast]"})
    for (const auto &[name, changes, builder, strong] : rows) {
      const Failure failure{.kind = FailureKind::Compile,
                            .file = "/b/clang/lib/Sema/A.cpp",
                            .key_line = "A.cpp:1:1: error: a cast is odd " + ending};
      EXPECT_EQ(classify(changes, failure, builder) == Want::Strong, strong) << name << ending;
    }
}

TEST(Evidence, AddingTheFailingUnitTestIsStrong) {
  const char *file = "llvm/unittests/IR/A.cpp";
  for (const std::string name : {"Lanes/Grow", "Lanes.Grow", "All/Lanes/Grow/3"}) {
    const Failure crash{.kind = FailureKind::Crash, .test = "LLVM-Unit :: IR/./IRTests/" + name};
    EXPECT_EQ(classify(edit(file, "TEST_F(Lanes, Grow) {}"), crash), Want::Strong) << name;
    EXPECT_EQ(classify(edit(file, "TEST_F(Lanes, GrowMore) {}"), crash), Want::Plausible);
    EXPECT_EQ(classify(edit(file, "TEST_F(Lanes, Grow) {}", "TEST(Lanes, Grow) {}"), crash),
              Want::Plausible);
  }
}

Failure lacks_symbol() {
  return {.kind = FailureKind::Link,
          .key_line = "ld.lld: error: undefined symbol: llvm::countLanes()",
          .symbols = {"llvm::countLanes"}};
}

TEST(Evidence, ALinkLacksASymbolWhoseDefinitionWent) {
  EXPECT_EQ(classify(edit(source, "", "int countLanes() {\n  return 1;\n}"), lacks_symbol()),
            Want::Strong);
  EXPECT_EQ(classify(edit(source, "}", "  countLanes();\n}", "void f() {"), lacks_symbol()),
            Want::Plausible);
}

TEST(Evidence, SomeCausesShareNoTextWithTheFailure) {
  const auto has_signal = [](const Changes &changes, const Failure &failure, const Signal &signal) {
    const Evidence evidence = weigh(changes, find_clues(failure, "", layout()), layout());
    return std::ranges::any_of(evidence.amounts,
                               [&](const auto &amount) { return amount.first == &signal; });
  };
  const Failure unknown{.kind = FailureKind::Compile,
                        .key_line = "A.cpp:1:1: error: unknown type name 'Lane'"};
  const char *header = "llvm/include/llvm/B.h";
  const std::string include = "#include <vector>";
  EXPECT_TRUE(has_signal(edit(header, "", include), unknown, signals::include_dropped));
  EXPECT_FALSE(
      has_signal(edit(header, "int a;\n" + include, include), unknown, signals::include_dropped));

  const char *list = "llvm/lib/IR/CMakeLists.txt";
  EXPECT_TRUE(has_signal(edit(list, "", "Support"), lacks_symbol(), signals::link_dropped));
  EXPECT_FALSE(has_signal(edit(list, "Support"), lacks_symbol(), signals::link_dropped));

  EXPECT_TRUE(
      has_signal(edit(source, "f(X86::WOBLrr);"), gained("wobl %eax"), signals::opcode_added));
  EXPECT_FALSE(
      has_signal(edit(source, "f(X86::WOBLSD);"), gained("wobl %eax"), signals::opcode_added));
  Failure guess = gained("wobl %eax");
  guess.checks[0].intruding = false;
  EXPECT_FALSE(has_signal(edit(source, "f(X86::WOBLrr);"), guess, signals::opcode_added));
}

TEST(Evidence, RestrictingATestCannotMakeItFail) {
  const Changes changes = edit("llvm/test/CodeGen/X86/a.ll", "; XFAIL: windows");
  EXPECT_EQ(classify(changes, gained("x")), Want::Plausible);
  EXPECT_EQ(classify(changes, {.kind = FailureKind::XPass, .test = gained("x").test}),
            Want::Strong);
}

TEST(Evidence, ATestsNamesakeIsNotStrongForAHangOrInAMixedCrowd) {
  const Changes changes = edit("llvm/lib/Transforms/MergeICmps.cpp", "f();");
  const std::string test = "LLVM :: Transforms/MergeICmps/a.ll";
  EXPECT_EQ(classify(changes, {.kind = FailureKind::Timeout, .test = test}), Want::Plausible);
  for (const std::string other : {"Transforms/MergeICmps/b.ll", "MC/b.ll"}) {
    Clues clues = find_clues({.test = test}, "", layout());
    clues.crowd = 2;
    clues.crowd_tests =
        std::make_shared<TestsByName>(TestsByName{{"a.ll", clues.test}, {"b.ll", other}});
    EXPECT_EQ(weigh(changes, clues, layout()).strong, other != "MC/b.ll");
  }
}

TEST(Evidence, ATestsFolderTellsWhatItExercises) {
  const Clues clues = find_clues({.test = "Clang :: FixIt/a.c"}, "", layout());
  const auto weight = [&](const char *path, const char *test) {
    Changes changes = edit(path, "f();", "g();");
    changes.files.push_back({.path = test});
    return weigh(changes, clues, layout()).weight;
  };
  const double plain = weight("clang/lib/Driver/A.cpp", "clang/test/FixIt/b.c");
  EXPECT_GT(weight("clang/lib/Sema/A.cpp", "clang/test/FixIt/b.c"), plain);
  EXPECT_LT(weight("clang/lib/Driver/A.cpp", "clang/test/Driver/b.c"), plain);
}

TEST(Areas, GoByFunctionInFilesThatHoldOtherThings) {
  const auto areas = [](const std::string &file, const std::string &function) {
    return area_names(
        find_touches(layout().areas, edit("llvm/lib/" + file, "void " + function + "() { f(); }")));
  };
  const std::string instr_info = "Target/AMDGPU/SIInstrInfo.cpp";
  EXPECT_THAT(areas(instr_info, "SIInstrInfo::isBasicBlockPrologue"),
              ElementsAre("amdgpu-prologue"));
  EXPECT_THAT(areas(instr_info, "SIInstrInfo::getSerializableTargetIndices"),
              ElementsAre("mir-serialization"));
  EXPECT_THAT(areas(instr_info, "SIInstrInfo::foldImmediate"), IsEmpty());
  EXPECT_THAT(areas("Target/X86/X86FrameLowering.cpp", "X86FrameLowering::emitPrologue"),
              IsEmpty());
  EXPECT_THAT(areas("CodeGen/MIRParser/MIParser.cpp", "anything"),
              ElementsAre("mir-serialization"));
}

TEST(Areas, HoldFailuresByTestFileOrFrame) {
  const auto areas = [](const Failure &failure) {
    return areas_of_failure(layout().areas, failure);
  };
  EXPECT_THAT(areas({.test = "LLVM :: CodeGen/MIR/X86/a.mir"}), ElementsAre("mir-serialization"));
  EXPECT_THAT(areas({.file = "/b/llvm/lib/CodeGen/MIRPrinter.cpp"}),
              ElementsAre("mir-serialization"));
  EXPECT_THAT(areas({.symbols = {"llvm::SIInstrInfo::isBasicBlockPrologue"}}),
              ElementsAre("amdgpu-prologue"));
  EXPECT_THAT(areas({.test = "LLVM :: CodeGen/X86/a.ll", .file = "/b/llvm/lib/IR/A.cpp"}),
              IsEmpty());
}

} // namespace
} // namespace culprit

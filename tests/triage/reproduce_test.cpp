#include "server/triage/reproduce.h"
#include "server/triage/shell.h"
#include "server/triage/test_location.h"
#include "storage/records/text.h"

#include <gmock/gmock.h>

#include <random>

namespace culprit {
namespace {

using testing::HasSubstr;
using testing::Not;

bool in_monorepo(const std::string &path) {
  return parsing::is_any(path, {"llvm/CMakeLists.txt", "runtimes/CMakeLists.txt",
                                "llvm/test/A/b.ll", "compiler-rt/test/asan/c.cpp"});
}

const Failure lit_failure{.test = "LLVM :: A/b.ll"};

std::string command(const std::string &log, const Failure &failure = lit_failure) {
  return reproduce_command(failure, locate_test(failure, in_monorepo),
                           make_recipe(read_build_setup(log), in_monorepo));
}

std::string header(const std::string &folder, const std::string &argv) {
  return "shown\n in dir " + folder +
         " (timeout 1200 secs)\n watching logfiles {}\n argv: " + argv +
         "\n environment:\n  X=a\n+ cmake -DFROM_ENVIRONMENT=1 ../src/llvm\n using PTY: False\n";
}

std::string sh(const std::string &script) {
  FILE *pipe = popen(script.c_str(), "r"); // NOLINT(bugprone-command-processor)
  std::string output;
  for (int c = std::fgetc(pipe); c != EOF; c = std::fgetc(pipe))
    output += static_cast<char>(c);
  EXPECT_EQ(pclose(pipe), 0) << script;
  return output;
}

TEST(Shell, ReadsEachWordBackAsItWas) {
  constexpr std::string_view alphabet = R"(a -=~*?[]{}()<>|&;$`\"'#!%)";
  std::mt19937 random(1);
  std::string script = "printf '%s\\n'";
  std::string expected;
  for (int i = 0; i < 2000; ++i) {
    std::string word;
    for (size_t size = random() % 8; size > 0; --size)
      word += alphabet[random() % alphabet.size()];
    script += " " + shell_word(word);
    expected += word + "\n";
    EXPECT_EQ(parsing::shell_commands("x " + shell_word(word)).at(0).at(1), word);
  }
  EXPECT_EQ(sh(script), expected);
  EXPECT_EQ(sh("cd /; echo " + shell_word(std::string("$a ") + checkout_mark + "b;c")),
            "$a /b;c\n");
}

TEST(Shell, PastesNoControlCharacter) {
  EXPECT_TRUE(is_pastable("caf\u00E9"));
  for (const char *text : {"a\nb", "a\x1B[2J", "\x01", "a\xFF", "a\u200Bb"})
    EXPECT_FALSE(is_pastable(text)) << text;
}

TEST(Reproduce, MakesEachOptionLocalOrLeavesItOut) {
  struct Row {
    const char *option, *local, *lost = nullptr;
  };
  const Row rows[] = {
      {"-DLLVM_ENABLE_PROJECTS=clang;lld", " '-DLLVM_ENABLE_PROJECTS=clang;lld'"},
      {"-DLLVM_HOST_TRIPLE:STRING=x86_64-linux", " -DLLVM_HOST_TRIPLE:STRING=x86_64-linux"},
      {"-DCMAKE_CXX_FLAGS=/O2 /EHsc", " '-DCMAKE_CXX_FLAGS=/O2 /EHsc'"},
      {"-DEMPTY=", " -DEMPTY="},
      {"-DCMAKE_CXX_COMPILER=/opt/x/bin/clang++", " -DCMAKE_CXX_COMPILER=clang++"},
      {R"(-DCMAKE_C_COMPILER=C:\\Program Files\\cl.exe)", " -DCMAKE_C_COMPILER=cl.exe"},
      {"-DLLVM_USE_LINKER=/usr/bin/ld.gold", " -DLLVM_USE_LINKER=gold"},
      {"-DX_DIR=../src/x", R"( -DX_DIR="$PWD"/x)"},
      {"-DX=/w/b/obj/x;/w/b/src/y", R"( -DX="$PWD"'/build/x;'"$PWD"/y)"},
      {"-C../src/clang/c.cmake", R"( -C "$PWD"/clang/c.cmake)"},
      {"-DCMAKE_C_COMPILER_LAUNCHER=ccache", ""},
      {"-DLLVM_CCACHE_BUILD=ON", ""},
      {"-DCMAKE_INSTALL_PREFIX=../install", ""},
      {"-DLLVM_PARALLEL_LINK_JOBS=2", ""},
      {"-DZ3_DIR=/opt/z3/lib", "", "Z3_DIR"},
      {"-DCMAKE_C_FLAGS=-g -isystem /opt/a/b -L/opt/c/d -O1", " '-DCMAKE_C_FLAGS=-g -O1'",
       "CMAKE_C_FLAGS"},
      {"-DUPLOAD_TOKEN=hunter2", "", "UPLOAD_TOKEN"},
      {"-DREMOTE_TEST_HOST=board7", "", "REMOTE_TEST_HOST"},
      {"-DMIRROR=https://a:b@example.org/", "", "MIRROR"},
      {"-DID=a1B2c3D4e5F6g7H8i9J0k", "", "ID"},
      {R"(-DX=a\nb)", "", "X"},
  };
  for (const Row &row : rows)
    EXPECT_EQ(command(header("/w/b/obj",
                             std::string("[b'cmake', b'../src/llvm', b'") + row.option + "']")),
              (row.lost
                   ? std::string("# Without what is private to the worker in ") + row.lost + "\n"
                   : "") +
                  "cmake -S llvm -B build -G Ninja" + row.local +
                  " &&\nninja -C build &&\nbuild/bin/llvm-lit -v llvm/test/A/b.ll");
}

TEST(Reproduce, FindsCMakeHoweverItWasRun) {
  for (const std::string &log :
       {header("/w/obj", "b'call setup && cmake -G Ninja -D A=1 ../src/llvm 2>&1 | tee log'"),
        header("/w/obj", "[b'sh', b'-c', b'cmake -DA=1 -DB=$HOME ../src/llvm']"),
        header("/w/obj", "['env', 'KEY=1', '/usr/bin/cmake', '-DA=1', '../src/llvm']"),
        std::string("cmake -DA=1 /w/src/llvm\n"),
        std::string(
            "start\n++ /usr/bin/cmake -S /w/src/llvm -B /w/obj '-DA=1'\n+ cmake --build .\n"),
        std::string("start\nRunning: cmake \"-DA=1\" C:\\w\\src\\llvm\n+ cmake -E touch x\n")})
    EXPECT_THAT(command(log), HasSubstr("cmake -S llvm -B build -G Ninja -DA=1 &&\n")) << log;
}

TEST(Reproduce, TakesNothingFromATestOrACutHeader) {
  const std::string stars(20, '*');
  for (const std::string &log :
       {stars + " TEST 'a :: b' FAILED " + stars + "\n+ cmake -DA=1 /w/llvm\n" + stars,
        header("/w/obj", "[b'cmake', b'../src/llvm', b'-DA=")})
    EXPECT_EQ(command(log), "build/bin/llvm-lit -v llvm/test/A/b.ll");
}

TEST(Reproduce, BuildsTheStagesThatTheFailedOneUses) {
  const std::string log =
      header("/w/x", "[b'python', b'../llvm-zorg/zorg/buildbot/builders/annotated/two.py', "
                     "b'--fast', b'--token', b'hunter2', b'--cache=/w/c/d']") +
      "+ cmake -DA=1 -DCMAKE_INSTALL_PREFIX=/w/one.install /w/src/llvm\n"
      "-- Build files have been written to: /w/one\n"
      "+ cmake -DUNUSED=1 /w/src/runtimes\n"
      "-- Build files have been written to: /w/unused\n"
      "+ CXX=/w/one.install/bin/clang++ cmake -DA=2 ../src/llvm\n"
      "-- Build files have been written to: /w/two\n";
  const std::string script =
      "# The builder runs the script llvm-zorg/zorg/buildbot/builders/annotated/two.py --fast\n";
  EXPECT_EQ(command(log, {.kind = FailureKind::Compile, .target = "lib/a.o", .log_line = 50}),
            script + "cmake -S llvm -B build-stage1 -G Ninja -DA=1 "
                     "-DCMAKE_INSTALL_PREFIX=\"$PWD\"/build-stage1/install &&\n"
                     "ninja -C build-stage1 install &&\n"
                     "cmake -S llvm -B build -G Ninja "
                     "-DCMAKE_CXX_COMPILER=\"$PWD\"/build-stage1/install/bin/clang++ -DA=2 &&\n"
                     "ninja -C build lib/a.o");
  EXPECT_EQ(command(log, {.kind = FailureKind::Configure, .log_line = 10}),
            script + "cmake -S llvm -B build -G Ninja -DA=1");
  EXPECT_THAT(command(log, {.test = "LLVM :: A/b.ll", .command = "/w/one/bin/opt", .log_line = 50}),
              Not(HasSubstr("-DA=2")));
}

TEST(Reproduce, SaysNothingOfAnotherRepositorysBuild) {
  EXPECT_EQ(command("cmake -DA=1 /w/test-suite\n", {.kind = FailureKind::Compile, .target = "a.o"}),
            "");
}

TEST(Reproduce, RunsWhatFailed) {
  const std::string adt = "ninja -C build ADTTests &&\n";
  const std::pair<Failure, std::string> rows[] = {
      {{.test = "Clang :: it's $(x).c"}, R"(build/bin/llvm-lit -v 'clang/test/it'\''s $(x).c')"},
      {{.test = "Clangd :: a.test"}, "build/bin/llvm-lit -v clang-tools-extra/clangd/test/a.test"},
      {{.kind = FailureKind::FileCheck, .file = R"(C:\w\llvm\test\A\b.ll)"},
       "build/bin/llvm-lit -v llvm/test/A/b.ll"},
      {{.test = "AddressSanitizer-x86_64 :: c.cpp",
        .command = "clang /w/compiler-rt/test/asan/c.cpp"},
       R"(LIT_FILTER='c\.cpp$' LIT_OPTS=--allow-empty-runs ninja -C build check-compiler-rt)"},
      {{.test = "LLVM-Unit :: ADT/./ADTTests/Set/Insert"},
       adt + "build/unittests/ADT/ADTTests --gtest_filter=Set.Insert"},
      {{.test = "LLVM-Unit :: ADT/./ADTTests/All/Set/Insert/3"},
       adt + "build/unittests/ADT/ADTTests --gtest_filter=All/Set.Insert/3"},
      {{.test = "LLVM-Unit :: ADT/./ADTTests.exe/6/14"},
       adt + "GTEST_TOTAL_SHARDS=14 GTEST_SHARD_INDEX=6 build/unittests/ADT/ADTTests"},
      {{.test = "Clang-Unit :: ./AllTests/Set/0.Insert"},
       "ninja -C build AllTests &&\nbuild/tools/clang/unittests/AllTests "
       "--gtest_filter=Set/0.Insert"},
      {{.kind = FailureKind::Link, .target = "bin/llc"}, "ninja -C build bin/llc"},
      {{.kind = FailureKind::Link, .target = "-tclean"}, ""},
      {{.test = "LLVM :: a\x1B.ll"}, ""},
      {{.test = "test-suite :: a.test"}, ""},
      {{.kind = FailureKind::Infra, .target = "bin/llc"}, ""},
  };
  for (const auto &[failure, expected] : rows)
    EXPECT_EQ(command("", failure), expected) << failure.test;
}

TEST(Reproduce, SurvivesALogCutAtAnyByte) {
  const std::string log = header("/w/obj", R"([b'cmake', b"-DA='\xc3\xa9'", b'../src/llvm'])") +
                          "+ cmake -B b -S \"/w/src/llvm\" '-DB=a b' -C\n";
  for (size_t size = 0; size <= log.size(); ++size)
    EXPECT_THAT(command(log.substr(0, size)), Not(HasSubstr("FROM_ENVIRONMENT"))) << size;
}

} // namespace
} // namespace culprit

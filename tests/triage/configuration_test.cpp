#include "server/triage/configuration.h"

#include <gtest/gtest.h>

namespace culprit {
namespace {

TEST(Configuration, IsWhatAllFailingBuildersHaveAndNoPassingOne) {
  struct Row {
    std::vector<BuilderProfile> failing, passing;
    const char *want;
  };
  const Row rows[] = {
      {{{"x64-expensive-checks-win"}, {"x86_64-expensive-checks"}},
       {{"x64-windows-msvc"}},
       "only with expensive checks"},
      {{{"x64-expensive-checks-win"}, {"x64-windows-msvc"}},
       {{"x86_64-darwin"}},
       "only on Windows"},
      {{{"a", {}, {"-DLLVM_ENABLE_EXPENSIVE_CHECKS=ON"}}},
       {{"b", {}, {"-DLLVM_ENABLE_EXPENSIVE_CHECKS=OFF"}}},
       "only with expensive checks"},
      {{{"a"}},
       {{"b", {}, {"-DLLVM_ENABLE_ASSERTIONS=OFF"}}, {"c-noassert"}},
       "only with assertions"},
      {{{"a", {}, {"-DLLVM_TARGETS_TO_BUILD=AArch64"}}}, {{"b"}}, ""},
      {{{"a", {"gpu"}}, {"b", {"x", "gpu"}}}, {{"c", {"x"}}}, "only on builders tagged `gpu`"},
      {{{"a-asan"}}, {{"b-asan"}}, ""},
      {{{"a-asan"}}, {}, ""},
      {{{"a", {}, {"-DLLVM_ENABLE_WERROR=ON"}}}, {{"b"}}, ""},
  };
  for (const Row &row : rows)
    EXPECT_EQ(telling_configuration(row.failing, row.passing), row.want) << row.failing[0].name;
}

TEST(Configuration, TheBackendsAreKnownOnlyIfEveryStageListsThem) {
  const auto built = [](const std::vector<parsing::Words> &stages) {
    BuildSetup setup;
    for (const parsing::Words &arguments : stages)
      setup.configures.push_back({arguments});
    return built_backends(setup);
  };
  const std::string x86 = "-DLLVM_TARGETS_TO_BUILD=X86";
  const std::string m68k = "-DLLVM_EXPERIMENTAL_TARGETS_TO_BUILD=M68k";
  EXPECT_EQ(built({{x86, m68k}, {"-DLLVM_TARGETS_TO_BUILD:STRING=ARM;VE"}}),
            (std::vector<std::string>{"X86", "M68k", "ARM", "VE"}));
  EXPECT_FALSE(built({}));
  EXPECT_FALSE(built({{m68k}}));
  EXPECT_FALSE(built({{x86}, {"-GNinja"}}));
  EXPECT_FALSE(built({{x86 + ";Native"}}));
  EXPECT_FALSE(built({{x86 + ";$MORE"}}));
  EXPECT_FALSE(built({{x86, "-C", "Fuchsia.cmake"}}));
  EXPECT_FALSE(built({{x86, "-DCLANG_ENABLE_BOOTSTRAP=ON"}}));
}

TEST(Configuration, ALaterStageIsToldByTheStepBeforeTheBuilder) {
  EXPECT_TRUE(is_later_stage("clang-lld", "ninja check 2"));
  EXPECT_TRUE(is_later_stage("clang-2stage", "annotate"));
  EXPECT_FALSE(is_later_stage("clang-2stage", "ninja check 1"));
  EXPECT_FALSE(is_later_stage("clang", "test-check-all"));
}

} // namespace
} // namespace culprit

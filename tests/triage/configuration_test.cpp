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

TEST(Configuration, ALaterStageIsToldByTheStepBeforeTheBuilder) {
  EXPECT_TRUE(is_later_stage("clang-lld", "ninja check 2"));
  EXPECT_TRUE(is_later_stage("clang-2stage", "annotate"));
  EXPECT_FALSE(is_later_stage("clang-2stage", "ninja check 1"));
  EXPECT_FALSE(is_later_stage("clang", "test-check-all"));
}

} // namespace
} // namespace culprit

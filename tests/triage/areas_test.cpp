#include "server/config/config.h"
#include "server/triage/area_history.h"
#include "server/triage/areas.h"
#include "server/triage/links.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace culprit {
namespace {

using testing::ElementsAre;
using testing::SizeIs;

TEST(Areas, HoldTheirFunctionsAndTestsAndNoNeighbours) {
  const std::vector<Area> areas = default_config().layout.areas;
  const std::string amdgpu = "llvm/lib/Target/AMDGPU/";
  const std::array<std::string, 3> cases[] = {
      {amdgpu + "SIInstrInfo.cpp", "SIInstrInfo::isBasicBlockPrologue", "amdgpu-prologue"},
      {amdgpu + "SIInstrInfo.cpp", "SIInstrInfo::getSerializableTargetIndices",
       "mir-serialization"},
      {amdgpu + "SIInstrInfo.cpp", "SIInstrInfo::foldImmediate", ""},
      {amdgpu + "SIFrameLowering.cpp", "PrologEpilogSGPRSpillBuilder::save", "amdgpu-prologue"},
      {amdgpu + "SIFrameLowering.h", "llvm::SIFrameLowering::emitCSRSpillStores",
       "amdgpu-prologue"},
      {amdgpu + "SIMachineFunctionInfo.cpp", "yaml::SIMachineFunctionInfo::SIMachineFunctionInfo",
       "mir-serialization"},
      {amdgpu + "SIMachineFunctionInfo.cpp", "SIMachineFunctionInfo::SIMachineFunctionInfo", ""},
      {"llvm/lib/Target/X86/X86FrameLowering.cpp", "X86FrameLowering::emitPrologue", ""},
      {"llvm/test/CodeGen/AMDGPU/callee-frame-setup.ll", "", "amdgpu-prologue"},
      {"llvm/test/CodeGen/MIR/AMDGPU/bb-prolog-flag.mir", "", "amdgpu-prologue mir-serialization"},
      {"llvm/test/CodeGen/AMDGPU/add.ll", "", ""},
  };
  for (const auto &[path, function, expected] : cases) {
    const Changes changes{true, {{.path = path, .read = true, .functions = {function}}}};
    EXPECT_EQ(fmt::to_string(fmt::join(area_names(find_touches(areas, changes)), " ")), expected)
        << path << " " << function;
  }
}

TEST(Areas, HaveOneHistoryForAFunctionAndItsDeclaration) {
  const std::vector<AreaChange> changes = collect_changes(
      {{{.number = 9}, {"a", "A.h", "llvm::A::run"}}, {{.number = 9}, {"a", "A.cpp", "A::run"}}},
      {{{.position = 2}, {"a", "A.h", "llvm::A::run"}},
       {{.position = 1}, {"a", "A.cpp", "run"}},
       {{.position = 1}, {"a", "a.ll", ""}}});
  ASSERT_THAT(changes, SizeIs(3));
  const std::vector<FunctionHistory> functions = function_histories(changes);
  ASSERT_THAT(functions, SizeIs(2));
  EXPECT_EQ(functions[0].name, "A::run");
  EXPECT_THAT(functions[0].changes, ElementsAre(changes.data(), &changes[1]));
  EXPECT_THAT(functions[1].changes, ElementsAre(&changes[2]));
}

TEST(Areas, LinkFewOpenPullsAndThoseOnTheSameFunctionFirst) {
  std::vector<AreaPull> pulls;
  for (int number = 100; number > 50; --number)
    pulls.push_back({{.number = number}, {"a", "A.cpp", "other"}});
  pulls.push_back({{.number = 51}, {"a", "A.cpp", "shared"}});
  std::vector<Link> links = {{.pr = 1, .area = "a", .via = "shared"}};
  add_open_links(links, pulls);
  ASSERT_THAT(links, SizeIs(11));
  EXPECT_EQ(std::tuple(links[1].pr, links[1].via, links[2].pr), std::tuple(51, "shared", 100));
}

} // namespace
} // namespace culprit

#include "server/demo/sample_lab.h"

#include "server/demo/sample_logs.h"
#include "storage/logs.h"

#include <fmt/core.h>

namespace culprit {
namespace {

constexpr const char *function_info = "llvm/lib/Target/AMDGPU/SIMachineFunctionInfo.h";
constexpr const char *instr_info = "llvm/lib/Target/AMDGPU/SIInstrInfo.cpp";
constexpr const char *frame_lowering = "llvm/lib/Target/AMDGPU/SIFrameLowering.cpp";
constexpr const char *mir_test = "CodeGen/MIR/AMDGPU/function-info.mir";
constexpr const char *stack_test = "CodeGen/AMDGPU/stack-realign.ll";
constexpr const char *callee_test = "CodeGen/AMDGPU/callee-frame.ll";
constexpr const char *loop_test = "CodeGen/X86/loop-align.ll";
constexpr const char *alignment_message = "scratch offset must be wave aligned";

std::string function(std::string_view name, std::string_view body) {
  return fmt::format("void {}() {{\n{}}}\n", name, body);
}

std::string yaml_mapping(std::string_view more) {
  return fmt::format("namespace yaml {{\n"
                     "template <> struct MappingTraits<SIMachineFunctionInfo> {{\n"
                     "  static void mapping(IO &YamlIO, SIMachineFunctionInfo &MFI) {{\n"
                     "    YamlIO.mapOptional(\"occupancy\", MFI.Occupancy, 0);\n{}"
                     "    YamlIO.mapOptional(\"longBranchReg\", MFI.LongBranchReg);\n"
                     "  }}\n}};\n}}\n",
                     more);
}

class Lab {
public:
  Lab(RepositoryWriter &repository, Time start, const std::function<void(const Build &)> &report)
      : repository_(repository), time_(start), report_(report) {}

  /// Returns the commit's title.
  std::string land(const std::string &title, const std::string &path, const std::string &text,
                   const std::string &body = "") {
    std::string numbered = fmt::format("{} (#{})", title, ++pr_);
    tip_ = repository_.commit(numbered + "\n\n" + body, {{path, text}}, time_ += 600);
    return numbered;
  }

  void land_bystanders(int count) {
    constexpr std::array<std::pair<const char *, const char *>, 7> places = {{
        {"[InstCombine] Fold another select pattern", "llvm/lib/Transforms/InstCombine/Select.cpp"},
        {"[Sema] Diagnose a misplaced attribute", "clang/lib/Sema/SemaAttr.cpp"},
        {"[docs] Extend the release notes", "llvm/docs/ReleaseNotes.md"},
        {"[mlir] Simplify a vector canonicalization", "mlir/lib/Dialect/Vector/VectorOps.cpp"},
        {"[RISCV] Tune the scheduling model", "llvm/lib/Target/RISCV/RISCVSubtarget.cpp"},
        {"[lld] Speed up section sorting", "lld/ELF/Writer.cpp"},
        {"[CodeGen] Reorder cold blocks earlier", "llvm/lib/CodeGen/MachineBlockPlacement.cpp"},
    }};
    for (; count > 0; --count, ++bystanders_) {
      const auto &[title, path] = places.at(bystanders_ % places.size());
      land(title, path, function("run", fmt::format("  step({});\n", bystanders_)));
    }
  }

  /// Runs the lit tests at the tip. Those that are not in `failures` pass.
  void test(const std::string &builder, const std::vector<SampleTest> &failures = {}) {
    std::vector<SampleTest> tests = failures;
    for (const std::string path : {mir_test, stack_test, callee_test, loop_test})
      if (std::ranges::find(failures, "LLVM :: " + path, &SampleTest::name) == failures.end())
        tests.push_back({"LLVM :: " + path});
    finish(builder,
           {step("compile", true, ""), step("check-all", failures.empty(), lit_log(tests))});
  }

  void fail_to_compile(const std::string &builder, const std::string &log) {
    finish(builder, {step("compile", false, log)});
  }

  const std::string &tip() const { return tip_; }

private:
  static Step step(const std::string &name, bool passes, const std::string &log) {
    Step made{.name = name, .result = passes ? Result::Success : Result::Failure};
    pack_log(made, log);
    return made;
  }

  void finish(const std::string &builder, std::vector<Step> steps) {
    report_({.builder = builder,
             .number = ++numbers_[builder],
             .worker = builder + "-worker",
             .branch = "main",
             .revision = tip_,
             .result = steps.back().result,
             .finished_at = time_ += 600,
             .steps = std::move(steps)});
  }

  RepositoryWriter &repository_;
  Time time_;
  const std::function<void(const Build &)> &report_;
  std::string tip_;
  int pr_ = 1000;
  size_t bystanders_ = 0;
  std::map<std::string, int> numbers_;
};

constexpr const char *fast = "sample-x86_64-fast";
constexpr const char *expensive = "sample-expensive-checks";
constexpr const char *tsan = "sample-clangd-tsan";
constexpr const char *batching = "sample-aarch64-batched";
constexpr const char *small = "sample-ppc64le";

void open_the_lab(Lab &lab) {
  lab.land("[AMDGPU] Add the function info", function_info, yaml_mapping(""));
  lab.land("[AMDGPU] Add the block prologue hook", instr_info,
           function("SIInstrInfo::isBasicBlockPrologue", "  check(Exec);\n"));
  lab.land("[AMDGPU] Add frame lowering", frame_lowering,
           function("SIFrameLowering::emitPrologue", "  setUpFrame();\n"));
  lab.land_bystanders(2);
  for (const char *builder : {fast, expensive, tsan, batching, small})
    lab.test(builder);
}

void break_a_mir_test_and_revert(Lab &lab) {
  const SampleTest broken =
      extra_line_failure(mir_test, "numReservedLanes: 0", "longBranchReg: ''");
  lab.land_bystanders(2);
  const std::string title = lab.land(
      "[AMDGPU][MIR] Serialize the reserved lanes", function_info,
      yaml_mapping("    YamlIO.mapOptional(\"numReservedLanes\", MFI.NumReservedLanes);\n"));
  const std::string commit = lab.tip();
  lab.land_bystanders(1);
  lab.test(fast, {broken});
  lab.land_bystanders(2);
  lab.test(expensive, {broken});
  lab.land("Revert \"" + title + "\"", function_info, yaml_mapping(""),
           "This reverts commit " + commit + ".");
  for (const char *builder : {fast, expensive, tsan, batching})
    lab.test(builder);
}

void let_a_race_strike_bystanders(Lab &lab) {
  lab.land("[AMDGPU] Count lane spills as block prologue", instr_info,
           function("SIInstrInfo::isBasicBlockPrologue", "  check(Exec);\n  check(Spills);\n"));
  for (const char *test : {"hover.test", "rename.test", "hover.test"}) {
    lab.test(tsan, {silent_race(test)});
    for (int i = 0; i < 4; ++i) {
      lab.land_bystanders(1);
      lab.test(tsan);
    }
    lab.land_bystanders(1);
  }
  for (const char *builder : {fast, batching, small})
    lab.test(builder);
}

void break_a_batching_builder(Lab &lab) {
  lab.land_bystanders(3);
  lab.test(expensive);
  lab.land_bystanders(2);
  lab.land("[AMDGPU] Realign the scratch offset in the prologue", frame_lowering,
           function("SIFrameLowering::emitPrologue",
                    fmt::format("  setUpFrame();\n  assert(Ok && \"{}\");\n", alignment_message)));
  lab.land_bystanders(6);
  std::vector<SampleTest> crashes;
  for (const char *test : {stack_test, callee_test})
    crashes.push_back(assertion_failure(test, frame_lowering, "SIFrameLowering::emitPrologue",
                                        alignment_message));
  lab.test(batching, crashes);
  lab.test(expensive, crashes);
}

void fill_a_disk_and_leave_a_doubt(Lab &lab) {
  lab.fail_to_compile(small, full_disk_log());
  lab.land_bystanders(1);
  lab.fail_to_compile(small, full_disk_log());
  lab.test(fast, {missing_line_failure(loop_test, ".p2align 4")});
}

} // namespace

void play_sample_lab(RepositoryWriter &repository, Time now,
                     const std::function<void(const Build &)> &report) {
  constexpr Time length = 46'200;
  Lab lab(repository, now - length, report);
  open_the_lab(lab);
  break_a_mir_test_and_revert(lab);
  let_a_race_strike_bystanders(lab);
  break_a_batching_builder(lab);
  fill_a_disk_and_leave_a_doubt(lab);
}

} // namespace culprit

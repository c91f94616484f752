#include "parsers/readers/frames.h"

namespace culprit::parsing {
namespace {
constexpr size_t project_frames_kept = 32, frames_read = 64;

/// Takes "(module+0x12)" and "(BuildId: ...)" off the end, and returns the module.
Text take_module(Text &text) {
  Text module;
  while (text.ends_with(')')) {
    const size_t open = text.rfind('(');
    if (open == npos || !contains_any(text.substr(open), {"+0x", "BuildId: "}))
      break;
    module = text.substr(open);
    text = trim(text.substr(0, open));
  }
  return module;
}

bool is_runtime(const Frame &frame) {
  const Text file = frame.at.file;
  return (contains_any(file, {"compiler-rt/lib/", "compiler-rt\\lib\\", "libsanitizer/"}) &&
          !contains(file, "tests")) ||
         starts_with_any(frame.function,
                         {"__asan", "__msan", "__tsan", "__lsan", "__hwasan", "__ubsan",
                          "__sanitizer", "__interceptor", "operator new", "operator delete"});
}

bool is_plumbing(const Frame &frame, Text module) {
  const Text name = frame.function;
  return name.empty() ||
         starts_with_any(name, {"_", "std::", "testing::", "pthread_", "llvm::sys::PrintStackTrace",
                                "llvm::sys::CleanupOnSignal", "llvm::sys::Process::Exit",
                                "llvm::report_", "llvm::llvm_unreachable", "llvm::CrashRecovery",
                                "CrashRecovery", "LLVMErrorHandler"}) ||
         contains_any(name, {"SignalHandler", "MachineVerifier", "MachineFunction::verify"}) ||
         is_any(name, {"abort", "raise", "gsignal", "main", "start", "call_init", "start_thread",
                       "clone", "clone3", "malloc", "calloc", "realloc", "free", "memcpy",
                       "memmove", "memset", "memcmp", "strlen", "HandleAbort"}) ||
         contains_any(frame.at.file, {"sysdeps/", "/include/c++/"}) ||
         contains_any(module, {"libc.so", "libpthread", "libstdc++", "libsystem_", "ucrtbase",
                               "KERNEL", "ntdll"});
}

/// "#3 0x55e1 in f(int) a.cpp:2:7", or without a symbolizer "3  llc 0x55e1 f(int) + 54".
std::optional<Frame> parse_frame(const Line &line) {
  Text text = line.text;
  const bool hashed = consume(text, "#");
  if (consume_while(text, is_digit).empty() || consume_while(text, is_blank).empty())
    return std::nullopt;
  Text module =
      hashed ? take_module(text) : consume_while(text, [](char c) { return !is_blank(c); });
  text = trim(text);
  if (consume(text, "0x"))
    consume_while(text, is_word);
  else if (!hashed)
    return std::nullopt;
  text = trim(text);
  consume(text, "in ");

  Frame frame{.line = &line};
  const Text last = last_part(text, " ");
  if (const Location at = parse_location(last); at.line && !line.cut) {
    frame.at = *at.line > 0 ? at : Location{at.file};
    text.remove_suffix(last.size());
  }
  if (!line.cut || contains(text, "("))
    frame.function = function_name(contains(text, "(") ? text : before(text, " "));
  frame.in_runtime = is_runtime(frame) || contains(module, "san.so") || last == "<null>";
  frame.in_project = !frame.in_runtime && !is_plumbing(frame, module);
  return frame;
}
} // namespace

std::string function_name(Text declaration) {
  std::string name;
  int depth = 0;
  for (Text rest = trim(declaration).substr(0, 2000); !rest.empty();) {
    if (consume(rest, "(anonymous namespace)::") || consume(rest, "`anonymous namespace'::"))
      continue;
    const char c = rest.front();
    rest.remove_prefix(1);
    if (depth == 0 && name.ends_with("operator") && !is_word(c))
      return name + c + std::string(before(rest, "("));
    if (c == '<' || c == '>')
      depth += c == '<' ? 1 : -1;
    else if (depth == 0 && (c == '(' || c == '['))
      break;
    else if (depth == 0 && (c == ' ' || c == '*' || c == '&'))
      name.clear(); // That was a return type or a specifier.
    else if (depth == 0)
      name += c;
  }
  return name;
}

std::vector<Frame> read_stack(Lines lines) {
  std::vector<Frame> stack;
  size_t in_project = 0;
  for (const Line &line : lines) {
    if (line.has(clue::Echo | clue::Command))
      continue;
    if (!stack.empty() && line.text.starts_with("#0 "))
      break;
    auto frame = parse_frame(line);
    if (!frame)
      continue;
    in_project += frame->in_project ? 1 : 0;
    stack.push_back(std::move(*frame));
    if (in_project == project_frames_kept || stack.size() == frames_read)
      break;
  }
  return stack;
}

Location first_own_location(const std::vector<Frame> &stack) {
  for (const Frame &frame : stack)
    if (!frame.in_runtime && frame.at.line)
      return frame.at;
  return {};
}

std::vector<std::string> project_functions(const std::vector<Frame> &stack) {
  std::vector<std::string> names;
  for (const Frame &frame : stack)
    if (frame.in_project && std::ranges::find(names, frame.function) == names.end())
      names.push_back(frame.function);
  return names;
}

} // namespace culprit::parsing

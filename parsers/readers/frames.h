// frames.h - Stack frames, as LLVM's crash handler and the sanitizers print them.
#pragma once
#include "parsers/readers/evidence.h"

namespace culprit::parsing {

struct Frame {
  std::string function;    ///< Empty if the frame is not symbolized.
  Location at;             ///< Has a line only if the frame has debug information.
  bool in_runtime = false; ///< In a sanitizer's runtime.
  bool in_project = false; ///< Neither that, nor a system library, nor crash reporting.
  const Line *line = nullptr;
};

/// The frames of the first stack in `lines`, as far as its first 32 in project code.
std::vector<Frame> read_stack(Lines lines);

std::vector<std::string> project_functions(const std::vector<Frame> &stack);

/// Of the first frame that has one and is outside a sanitizer's runtime.
Location first_own_location(const std::vector<Frame> &stack);

/// The qualified name in a C++ declaration, without types, arguments or template arguments.
std::string function_name(Text declaration);

} // namespace culprit::parsing

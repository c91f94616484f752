// stdio_filter.h - Turns the lines of a Buildbot stdio log back into the program's output.
//
// Each line starts with its stream: 'o', 'e', or 'h' for the worker's header. The header lists the
// worker's environment, which is dropped here so that it is never stored.
#pragma once
#include <string>
#include <string_view>

namespace culprit {

class StdioFilter {
public:
  /// `lines` are whole lines, and follow those of the previous call.
  std::string filter(std::string_view lines);

private:
  bool in_environment_ = false;
};

} // namespace culprit

#include "parsers/layout/worker_header.h"

#include <utility>

namespace culprit::parsing {

WorkerHeader::Part WorkerHeader::read(Text text) {
  if (text.starts_with("using PTY: ")) {
    const bool whole = in_environment_ || after_argv_;
    in_environment_ = after_argv_ = false;
    return whole ? Part::Hidden : Part::EndOfCut;
  }
  if (in_environment_) {
    // Someone who pastes a log may have replaced the rest of the header with dots.
    in_environment_ = text != "..." && text != "[...]";
    return Part::Hidden;
  }
  if (std::exchange(after_argv_, text.starts_with("argv: [")) && text == "environment:")
    in_environment_ = true;
  if (in_environment_ || after_argv_ || text.starts_with("watching logfiles {"))
    return Part::Hidden;
  return text.starts_with("in dir ") && contains(text, " (timeout ") ? Part::AfterCommand
                                                                     : Part::None;
}

bool is_assignment(Text text) {
  const Text name = consume_while(text, [](char c) { return is_word(c) || c == '(' || c == ')'; });
  return !name.empty() && text.starts_with('=');
}

} // namespace culprit::parsing

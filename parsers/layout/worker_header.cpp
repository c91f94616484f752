#include "parsers/layout/worker_header.h"

namespace culprit::parsing {

WorkerHeader::Part WorkerHeader::read(Text text) {
  if (text.starts_with("using PTY: ")) {
    *this = {};
    return Part::End;
  }
  if (in_environment_) {
    // Someone who pastes a log may have replaced the rest of the header with dots.
    in_environment_ = text != "..." && text != "[...]";
    return Part::Hidden;
  }
  const bool is_argv = starts_with_any(
      text, {"argv: [", "argv: b'", "argv: b\"", "argv: '", "argv: \"", "argv: u'", "argv: ("});
  in_environment_ = argv_lines_left_ > 0 && text == "environment:";
  // Older workers print a command that is one string without quotes.
  argv_lines_left_ = text.starts_with("argv: ") ? 20 : std::max(argv_lines_left_ - 1, 0);
  if (in_environment_ || is_argv || text.starts_with("watching logfiles {"))
    return Part::Hidden;
  return text.starts_with("in dir ") && contains(text, " (timeout ") ? Part::AfterCommand
                                                                     : Part::None;
}

bool is_assignment(Text text) {
  const Text name = consume_while(text, [](char c) { return is_word(c) || c == '(' || c == ')'; });
  return !name.empty() && text.starts_with('=');
}

} // namespace culprit::parsing

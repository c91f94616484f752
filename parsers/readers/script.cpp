#include "parsers/readers/script.h"

namespace culprit::parsing {
namespace {
constexpr Text run_marker = "RUN: at line ";

/// Up to lit 17, the whole script is listed first, each line as ": 'RUN: at line 1';  command".
bool is_listing(const Line &line) {
  return line.has(clue::RunLine) && starts_with_any(line.text, {": '", "echo '"});
}

bool starts_command(const Line &line) { return line.has(clue::RunLine) && !is_listing(line); }

std::optional<int> run_line_of(const Line &line) {
  return leading_number(after(line.text, run_marker));
}

Text command_at(Lines lines, const Line *start) {
  if (start->text.starts_with(run_marker))
    return after(after(start->text, run_marker), ": ");
  if (start->text.starts_with("# "))
    return next_text(lines, start);
  if (contains(start->text, " # RUN: "))
    return before(start->text, " # RUN: ");
  const Line *listed = find_line(lines, clue::RunLine, [&](const Line &line) {
    return is_listing(line) && run_line_of(line) == run_line_of(*start);
  });
  return listed ? trim(after(listed->text, "';")) : Text();
}

std::optional<std::int64_t> parse_status(Text text) {
  const int base = consume(text, "0x") ? 16 : 10;
  return consume_number<std::int64_t>(text, base);
}
} // namespace

void drop_passed_commands(std::vector<Line> &lines) {
  const auto first = std::ranges::find_if(lines, starts_command);
  if (first == lines.end())
    return;
  const auto last = std::find_if(lines.rbegin(), lines.rend(), starts_command).base() - 1;
  const auto kept = lines.erase(first, last);
  // The internal shell prints the command on a line of its own, with nothing to mark it.
  if (kept->text.starts_with("# ") && kept + 1 != lines.end() && !kept[1].has(clue::RunLine))
    kept[1].clues = clue::Command;
}

Script read_script(Lines lines) {
  Script script;
  const Line *start = find_line(lines, clue::RunLine, starts_command);
  if (!start && std::ranges::count_if(lines, is_listing) == 1)
    start = find_line(lines, clue::RunLine);
  if (start) {
    script.command = command_at(lines, start);
    script.run_line = run_line_of(*start);
  } else if (const Line *filter = find_text(lines, clue::UnitTest, {" --gtest_filter="})) {
    script.command = filter->text;
  }

  std::optional<ExitStatus> own;
  for (const Line &line : lines) {
    Text text = line.text;
    if (!line.has(clue::Status))
      continue;
    consume(text, "# ");
    if (consume(text, "error: command failed with exit status: ") || consume(text, "exit: ")) {
      if (const auto status = parse_status(text))
        script.statuses.push_back({*status, &line});
    } else if (consume(text, "Exit Code: ") && !own) {
      if (const auto status = parse_status(text))
        own = {*status, &line};
    } else if (starts_with_any(text, {"Timeout: Reached", "Reached timeout"})) {
      script.timeout = &line;
    }
  }
  if (own) {
    script.exit_code = own->value;
    script.statuses.push_back(*own);
  }
  return script;
}

} // namespace culprit::parsing

#include "server/triage/indirect_points.h"

#include "server/triage/paths.h"
#include "storage/records/text.h"

#include <re2/re2.h>

#include <set>

namespace culprit {
namespace {

void offer_line(Point &best, const Signal &signal, std::string_view what, const FileChange &file,
                const DiffLine &line) {
  best.offer({.signal = &signal,
              .details = {code_span(what), code_span(file.path)},
              .exhibit = Exhibit{file.path, line}});
}

/// Offers the first removed line that matches, and that did not just move.
void find_dropped(const FileChange &file, const RE2 &pattern, const Signal &signal, Point &best) {
  std::set<std::string_view> added;
  for (const DiffLine &line : file.lines)
    if (line.added)
      added.insert(line.text);
  for (const DiffLine &line : file.lines)
    if (!line.added && !added.contains(line.text) && RE2::PartialMatch(line.text, pattern))
      return offer_line(best, signal, line.text, file, line);
}

/// A backend spells the instruction "s_nop" as `AMDGPU::S_NOP`, and "addsd" as `X86::ADDSDrr`.
void find_opcode(const FileChange &file, const Clues &clues, Point &best) {
  static const RE2 instruction(R"(^\s*([a-z][a-z0-9_]{3,})\s+[^\s:=])", RE2::Latin1);
  std::string opcode;
  if (!RE2::PartialMatch(clues.failure.checks.front().actual, instruction, &opcode) ||
      std::ranges::none_of(clues.names, [&](const NameClue &clue) {
        return clue.name == opcode && clue.mention == Mention::Gained;
      }))
    return;
  std::ranges::transform(opcode, opcode.begin(), [](unsigned char c) { return std::toupper(c); });
  for (auto use = file.added_names.lower_bound(opcode);
       use != file.added_names.end() && use->first.starts_with(opcode); ++use) {
    const auto &[name, how] = *use;
    if (const DiffLine &line = file.lines[how.line];
        how.novel && has(line.text, "::" + name) &&
        std::ranges::none_of(name.substr(opcode.size()), parsing::is_upper))
      return offer_line(best, signals::opcode_added, name, file, line);
  }
}

} // namespace

void find_indirect(const FileChange &file, const Clues &clues, Point &best) {
  static const RE2 include(R"(^#\s*include\b)", RE2::Latin1);
  // A list in CMake has one library or source to a line, or else all are in the call that links.
  static const RE2 linked(R"(^[\w:./]+\)?$|LINK_|link_libraries)", RE2::Latin1);
  const Failure &failure = clues.failure;
  if (file.status != FileStatus::Modified)
    return;
  if (clues.name_is_unknown && failure.kind == FailureKind::Compile && is_header(file.path))
    find_dropped(file, include, signals::include_dropped, best);
  else if (clues.name_is_unknown && failure.kind == FailureKind::Link && is_build_file(file.path))
    find_dropped(file, linked, signals::link_dropped, best);
  else if (!failure.checks.empty())
    find_opcode(file, clues, best);
}

} // namespace culprit

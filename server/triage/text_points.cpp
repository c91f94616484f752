#include "server/triage/text_points.h"

#include "server/triage/log_words.h"
#include "server/triage/paths.h"
#include "server/triage/reach.h"
#include "storage/records/text.h"

#include <fmt/core.h>

namespace culprit {
namespace {

/// For a rare name that is only near the failure, and that the file gains or loses altogether.
const Signal *signal_for_new_name(const NameClue &clue, const NameUse &use, const FileChange &file,
                                  const Clues &clues) {
  // Any file may begin to use a name. It has to be one that the failing build reads, and where the
  // log does not say so, the name has to be in the error itself.
  const bool compiled =
      is_build_error(clues.failure) &&
      (is_named(file.path, clues) ||
       (!is_translation_unit(file.path) &&
        has(without_folders(clues.failure.key_line), clue.name) && !has(clues.file, clue.name)));
  const bool printed = use.quoted && file.lines[use.line].added && !clues.failure.checks.empty() &&
                       has(clues.failure.checks.front().actual, clue.name) &&
                       !has(clues.failure.checks.front().expected, clue.name);
  return compiled || printed ? &signals::error_name_novel : &signals::nearby_name_novel;
}

const Signal *signal_for(const NameClue &clue, Mention mention, const NameUse &use,
                         const FileChange &file, const Clues &clues) {
  if (!is_compound(clue.name) && !clue.key)
    return nullptr;
  const bool telling = clue.key || is_distinctive(clue.name);
  // Every name of an added or deleted file is novel, `getOperand` included.
  const bool novel = use.novel && file.status == FileStatus::Modified;
  if (mention == Mention::Nearby)
    return novel && telling && is_rare(clue.name) ? signal_for_new_name(clue, use, file, clues)
                                                  : &signals::nearby_name_changed;
  if (use.novel && use.quoted && telling)
    return &signals::printed_name_novel;
  if (novel && telling)
    return &signals::name_novel;
  if (use.quoted && is_distinctive(clue.name))
    return &signals::printed_name_changed;
  return &signals::name_changed;
}

std::string_view describe(Mention mention) {
  switch (mention) {
  case Mention::Gained:
    return "the output gained";
  case Mention::Missing:
    return "a check does not find in its place";
  case Mention::Named:
    return "the error is about";
  case Mention::Nearby:
    break;
  }
  return "the failing line mentions";
}

void find_names(const FileChange &file, bool added, const Clues &clues, Point &best) {
  const NameUses &uses = added ? file.added_names : file.removed_names;
  for (const NameClue &clue : clues.names) {
    const auto found = uses.find(clue.name);
    if (found == uses.end())
      continue;
    // Output cannot gain a name by its removal, nor lose one by its addition.
    const bool backwards = clue.mention == (added ? Mention::Missing : Mention::Gained);
    const Mention mention = backwards ? Mention::Nearby : clue.mention;
    const NameUse &use = found->second;
    const Signal *signal = signal_for(clue, mention, use, file, clues);
    if (!signal || !best.yields_to(*signal))
      continue;
    const DiffLine &line = file.lines[use.line];
    const char *verb = added ? "adds" : "removes";
    best = {.signal = signal,
            .details = {use.novel ? verb : "changes a line with", code_span(clue.name),
                        std::string(describe(mention)),
                        code_span(fmt::format("{}:{}", base_name(file.path), line.number))},
            .exhibit = Exhibit{file.path, line}};
  }
}

void find_phrases(const FileChange &file, const Clues &clues, Point &best) {
  for (const std::string &phrase : clues.phrases) {
    const auto holding = [&](bool added) {
      return std::ranges::find_if(file.lines, [&](const DiffLine &line) {
        return line.added == added && has(line.text, phrase) && !line.text.starts_with("//");
      });
    };
    if (const auto line = holding(true);
        line != file.lines.end() && holding(false) == file.lines.end())
      best.offer({.signal = &signals::phrase_added,
                  .details = {code_span(phrase), code_span(base_name(file.path))},
                  .exhibit = Exhibit{file.path, *line}});
  }
}

void find_messages(const FileChange &file, const Clues &clues, Point &best) {
  for (const Literal &literal : file.literals)
    if (has(clues.output, literal.text))
      best.offer({.signal = &signals::message_added,
                  .details = {code_span(literal.text), code_span(base_name(file.path))},
                  .exhibit = Exhibit{file.path, file.lines[literal.line]}});
}

/// A compiler also quotes the lines that its notes are about, such as a changed declaration.
void find_echoes(const FileChange &file, const Clues &clues, Point &best) {
  if (clues.echoes.empty() || (!clues.file.empty() && !is_named(file.path, clues)))
    return;
  for (const DiffLine &line : file.lines)
    if (line.added && contains(clues.echoes, line.text) &&
        std::ranges::count(file.lines, line.text, &DiffLine::text) == 1)
      best.offer({.signal = &signals::quoted_line_added,
                  .details = {code_span(base_name(file.path))},
                  .exhibit = Exhibit{file.path, line}});
}

} // namespace

void find_text(const FileChange &file, const Clues &clues, Point &best) {
  find_names(file, true, clues, best);
  find_names(file, false, clues, best);
  if (file.added_names.empty())
    return;
  find_phrases(file, clues, best);
  find_messages(file, clues, best);
  if (!same_file(clues.file, file.path)) // There it counts as the place of the failure.
    find_echoes(file, clues, best);
}

} // namespace culprit

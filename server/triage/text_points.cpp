#include "server/triage/text_points.h"

#include "server/triage/log_words.h"
#include "server/triage/paths.h"
#include "server/triage/reach.h"
#include "storage/records/text.h"

#include <fmt/core.h>

namespace culprit {
namespace {

/// For a rare name that is only near the failure, and that the file gains or loses altogether.
const Signal *signal_for_new_name(const NameClue &clue, const FileChange &file,
                                  const Clues &clues) {
  // Any file may begin to use a name. It has to be one that the failing build reads, and where the
  // log does not say so, the name has to be in the error itself.
  const bool compiled =
      is_build_error(clues.failure) &&
      (is_named(file.path, clues) ||
       (!is_translation_unit(file.path) &&
        has(without_folders(clues.failure.key_line), clue.name) && !has(clues.file, clue.name)));
  return compiled ? &signals::error_name_novel : &signals::nearby_name_novel;
}

/// Whether the name stands in a new string literal that the output can have come from. In a
/// sentence that the output lacks, it is a coincidence.
bool is_newly_printed(const NameClue &clue, const NameUse &use, const FileChange &file,
                      const Clues &clues) {
  const DiffLine &line = file.lines[use.line];
  if (!use.novel || !use.quoted || !line.added || line.text.starts_with("#include") ||
      !(is_distinctive(clue.name) || (clue.key && (is_compound(clue.name) || is_rare(clue.name)))))
    return false;
  constexpr int most_absent = 1; // Such as the "n" of "\n".
  const std::string_view text = line.text;
  const size_t at = text.find(clue.name, text.find('"'));
  if (at == std::string_view::npos)
    return true;
  int absent = 0;
  for_each_name(parsing::before(text.substr(text.rfind('"', at) + 1), "\""),
                [&](std::string_view word) {
                  absent += word != clue.name && !has(clues.output, word) ? 1 : 0;
                });
  return absent <= most_absent;
}

/// Whether `line` of a source file calls the function, and no changed line is in its definition.
bool only_calls(const FileChange &file, const std::string &name, const DiffLine &line) {
  return is_translation_unit(file.path) && has(line.text, name + "(") &&
         std::ranges::none_of(file.functions, [&](const std::string &function) {
           return last_name(function) == name;
         });
}

/// A name becomes unknown when its declaration goes, or when the failing file begins to use it.
/// Null where the general rules apply.
const Signal *signal_for_unknown_name(const NameClue &clue, const NameUse &use,
                                      const FileChange &file, const Clues &clues) {
  const bool added = file.lines[use.line].added;
  const bool link = clues.failure.kind == FailureKind::Link;
  const bool generated = clues.file.ends_with(".inc");
  if (link && !added && only_calls(file, clue.name, file.lines[use.line]))
    return &signals::nearby_name_changed;
  if (is_other_file(file, clues) && !generated &&
      (is_translation_unit(file.path) ? added || !link
                                      : added && !link && file.path.ends_with(".h")))
    return &signals::nearby_name_changed;
  const bool decisive = added ? same_file(clues.file, file.path) : is_header(file.path);
  return decisive && use.novel && file.status == FileStatus::Modified && !is_distinctive(clue.name)
             ? &signals::error_name_novel
             : nullptr;
}

const Signal *signal_for(const NameClue &clue, Mention mention, const NameUse &use,
                         const FileChange &file, const Clues &clues) {
  if (mention == Mention::Named && clues.name_is_unknown &&
      (is_compound(clue.name) || is_rare(clue.name)))
    if (const Signal *signal = signal_for_unknown_name(clue, use, file, clues))
      return signal;
  if (!is_compound(clue.name) && !clue.key)
    return nullptr;
  if (mention == Mention::Printed && is_newly_printed(clue, use, file, clues))
    return &signals::output_name_novel;
  const bool telling = clue.key || is_distinctive(clue.name);
  // Every name of an added or deleted file is novel, `getOperand` included.
  const bool novel = use.novel && file.status == FileStatus::Modified;
  if (mention == Mention::Nearby || mention == Mention::Printed)
    return novel && telling && is_rare(clue.name) ? signal_for_new_name(clue, file, clues)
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
  case Mention::Printed:
    return "the failing command printed";
  case Mention::Nearby:
    break;
  }
  return "the failing line mentions";
}

std::string place_of(const FileChange &file, const DiffLine &line) {
  return code_span(fmt::format("{}:{}", base_name(file.path), line.number));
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
                        std::string(describe(mention)), place_of(file, line)},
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
    const auto line = holding(true);
    if (line == file.lines.end())
      continue;
    if (holding(false) == file.lines.end())
      best.offer({.signal = &signals::phrase_added,
                  .details = {code_span(phrase), code_span(base_name(file.path))},
                  .exhibit = Exhibit{file.path, *line}});
    else if (std::ranges::count(file.lines, line->text, &DiffLine::text) ==
             1) // Else it only moved.
      best.offer({.signal = &signals::printed_name_changed,
                  .details = {"changes a line with", code_span(phrase), "the failure shows",
                              place_of(file, *line)},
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

/// The first line that the file gains `text` with, or loses it with. Null if it only moved.
const DiffLine *line_that_changes(const FileChange &file, std::string_view text, bool added) {
  const DiffLine *first = nullptr;
  for (const DiffLine &line : file.lines) {
    const size_t at = line.text.find(text);
    const auto goes_on = [&](size_t i) {
      return i < line.text.size() && (is_name_char(line.text[i]) || line.text[i] == '-');
    };
    if (at == std::string::npos || goes_on(at - 1) || goes_on(at + text.size()) ||
        parsing::starts_with_any(line.text, {"//", "# "}))
      continue;
    if (line.added != added)
      return nullptr;
    first = first ? first : &line;
  }
  return first;
}

/// A just-built compiler learns the warning, or the build begins to ask for it.
void find_warning(const FileChange &file, const Clues &clues, Point &best) {
  if (clues.warning.empty())
    return;
  const std::string flag = "-W" + clues.warning;
  const auto offer = [&](const std::string &text, bool added) {
    if (const DiffLine *line = line_that_changes(file, text, added))
      best.offer({.signal = &signals::warning_enabled,
                  .details = {code_span(flag), place_of(file, *line)},
                  .exhibit = Exhibit{file.path, *line}});
  };
  if (clues.fresh_toolchain && file.path.ends_with(".td"))
    offer("DiagGroup<\"" + clues.warning + "\"", true);
  if (is_build_file(file.path) &&
      (is_under(file.path, {"cmake"}) || has(clues.file, folder_of(file.path)))) {
    offer(flag, true);
    offer("-Wno-" + clues.warning, false);
  }
}

/// `symbol` is a function that was running at a crash, and `role` says how the log shows that.
void find_new_function(const FileChange &file, std::string_view symbol, const char *role,
                       Point &best) {
  const std::string_view name = last_name(symbol);
  const auto use = file.added_names.find(name);
  if (use == file.added_names.end() || !use->second.novel || !is_distinctive(name) ||
      std::ranges::none_of(file.functions, [&](const std::string &function) {
        // Every name of an added file is novel, so there only the class can tell.
        return symbol == name ? last_name(function) == name &&
                                    (file.status == FileStatus::Modified || is_rare(name))
                              : same_function(symbol, function);
      }))
    return;
  const DiffLine &line = file.lines[use->second.line];
  best.offer({.signal = &signals::crashing_function_added,
              .details = {code_span(name), role, place_of(file, line)},
              .exhibit = Exhibit{file.path, line}});
}

void find_new_functions(const FileChange &file, const Clues &clues, Point &best) {
  if (is_build_error(clues.failure))
    return;
  for (const std::string &symbol : clues.failure.symbols)
    find_new_function(file, symbol, "is on the stack", best);
  for (const std::string &name : clues.asserted)
    find_new_function(file, name, "the failed assertion calls", best);
}

} // namespace

void find_text(const FileChange &file, const Clues &clues, Point &best) {
  find_names(file, true, clues, best);
  find_names(file, false, clues, best);
  find_warning(file, clues, best);
  if (file.added_names.empty())
    return;
  find_new_functions(file, clues, best);
  find_phrases(file, clues, best);
  find_messages(file, clues, best);
  if (!same_file(clues.file, file.path)) // There it counts as the place of the failure.
    find_echoes(file, clues, best);
}

} // namespace culprit

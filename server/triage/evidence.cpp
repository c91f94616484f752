#include "server/triage/evidence.h"

#include "server/triage/paths.h"
#include "server/triage/reach.h"
#include "server/triage/signals.h"
#include "storage/records/text.h"

#include <fmt/core.h>
#include <re2/re2.h>

namespace culprit {
namespace {

/// The best signal of one group so far.
struct Point {
  Signal signal;
  std::string sentence;
  std::optional<Exhibit> exhibit;

  void offer(Signal other, std::string why, const FileChange &file,
             const DiffLine *line = nullptr) {
    if (other.weight > signal.weight)
      *this = {other, std::move(why),
               line ? std::optional<Exhibit>({file.path, *line}) : std::nullopt};
  }
};

std::optional<Signal> signal_for(const NameClue &clue, const NameUse &use, const FileChange &file) {
  const bool telling = is_compound(clue.name) || clue.key;
  if (!telling)
    return std::nullopt;
  if (clue.mention == Mention::Nearby)
    return signals::nearby_name_changed;
  // Every name of an added or deleted file is novel, `getOperand` included.
  const bool novel = use.novel && file.status == FileStatus::Modified;
  if (use.novel && use.quoted && (clue.key || is_distinctive(clue.name)))
    return signals::printed_name_novel;
  if (novel && (clue.key || is_distinctive(clue.name)))
    return signals::name_novel;
  if (use.quoted && is_distinctive(clue.name))
    return signals::printed_name_changed;
  return signals::name_changed;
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

void find_text(const FileChange &file, const Clues &clues, Point &best) {
  for (const NameClue &clue : clues.names)
    for (const NameUses *side : {&file.added_names, &file.removed_names}) {
      const auto found = side->find(clue.name);
      const bool added = side == &file.added_names;
      if (found == side->end())
        continue;
      // Output cannot gain a name by its removal, nor lose one by its addition.
      const bool backwards = clue.mention == (added ? Mention::Missing : Mention::Gained);
      const NameClue seen_as = backwards ? NameClue{clue.name, Mention::Nearby, clue.key} : clue;
      const NameUse &use = found->second;
      const std::optional<Signal> signal = signal_for(seen_as, use, file);
      if (!signal || signal->weight <= best.signal.weight)
        continue;
      const DiffLine &line = file.lines[use.line];
      const std::string_view verb = !use.novel ? "changes a line with" : added ? "adds" : "removes";
      best.offer(*signal,
                 fmt::format("It {} {}, which {}, at {}.", verb, code_span(clue.name),
                             describe(seen_as.mention),
                             code_span(fmt::format("{}:{}", base_name(file.path), line.number))),
                 file, &line);
    }
  if (file.added_names.empty())
    return;
  for (const std::string &phrase : clues.phrases) {
    const auto holding = [&](bool added) {
      return std::ranges::find_if(file.lines, [&](const DiffLine &line) {
        return line.added == added && has(line.text, phrase) && !line.text.starts_with("//");
      });
    };
    if (const auto line = holding(true);
        line != file.lines.end() && holding(false) == file.lines.end())
      best.offer(signals::phrase_added,
                 fmt::format("It adds the very text {} to {}.", code_span(phrase),
                             code_span(base_name(file.path))),
                 file, &*line);
  }
}

/// The added line that the failure points at. Later commits move lines, so text decides.
const DiffLine *failing_line(const FileChange &file, const Clues &clues) {
  constexpr size_t shortest = 12;
  const Failure &failure = clues.failure;
  for (const DiffLine &line : file.lines) {
    if (!line.added)
      continue;
    const auto is_check = [&](const Check &check) {
      return has(line.text, check.directive) && line.text.ends_with(check.expected) &&
             (line.number == check.line || check.expected.size() >= shortest);
    };
    if (failure.checks.empty() ? line.text.size() >= shortest && has(failure.excerpt, line.text) &&
                                     failure.line && std::abs(line.number - *failure.line) < 50
                               : is_check(failure.checks.front()))
      return &line;
  }
  return nullptr;
}

/// A test's comments hold its commands and checks. This is true of the others, and of blank lines.
bool is_remark(const DiffLine &line) {
  static const RE2 comment(R"(^(?:;|//|#+\s|$))", RE2::Latin1);
  static const RE2 directive(R"(\w:|expected-)", RE2::Latin1);
  return RE2::PartialMatch(line.text, comment) && !RE2::PartialMatch(line.text, directive);
}

void find_in_test(const FileChange &file, const Clues &clues, Point &best) {
  const std::string name = code_span(file.path);
  if (file.status == FileStatus::Added)
    best.offer(signals::test_added, "It adds the failing test, " + name + ".", file);
  else if (const DiffLine *line = failing_line(file, clues))
    best.offer(signals::failing_line_written, "It wrote the failing line of " + name + ".", file,
               line);
  else if (file.lines.empty() || !std::ranges::all_of(file.lines, is_remark))
    best.offer(signals::test_changed, "It changes the failing test, " + name + ".", file);
}

bool changes_only_far_from(const FileChange &file, std::optional<int> number) {
  constexpr int near = 30;
  return number && *number <= file.line_count &&
         std::ranges::none_of(file.lines, [&](const DiffLine &line) {
           return std::abs(line.number - *number) <= near;
         });
}

void find_failing_file(const FileChange &file, const Clues &clues, Point &best) {
  if (is_test_input(file.path, clues))
    best.offer(signals::test_input_changed,
               "It changes " + code_span(file.path) + ", which the test reads.", file);
  if (!same_file(clues.file, file.path))
    return;
  const std::string name = code_span(file.path);
  const Failure &failure = clues.failure;
  if (failure.kind == FailureKind::Crash || failure.kind == FailureKind::Sanitizer)
    best.offer(signals::crash_site_changed, "It changes " + name + ", where the run ended.", file);
  else if (const DiffLine *line = failing_line(file, clues))
    best.offer(signals::failing_line_written, "It wrote the failing line of " + name + ".", file,
               line);
  else if (changes_only_far_from(file, failure.line))
    best.offer(signals::failing_file_changed_elsewhere,
               "It changes " + name + ", but far from the failing line.", file);
  else
    best.offer(signals::failing_file_changed, "It changes the failing file, " + name + ".", file);
}

/// Whether a symbol from a log is this function. Either may lack its outer namespaces.
bool same_function(std::string_view symbol, std::string_view function) {
  const std::vector<std::string_view> parts = split(function, "::");
  if (last_name(symbol) != parts.back())
    return false;
  const bool in_class = parts.size() > 1 && std::isupper(parts[parts.size() - 2].front()) != 0;
  return in_class ? has(symbol, parts[parts.size() - 2]) : is_compound(parts.back());
}

void find_frames(const FileChange &file, const Clues &clues, Point &best) {
  constexpr size_t top_frames = 2;
  const std::vector<std::string> &symbols = clues.failure.symbols;
  for (size_t depth = 0; depth < symbols.size(); ++depth)
    for (const std::string &function : file.functions)
      if (same_function(symbols[depth], function))
        best.offer(depth < top_frames ? signals::top_frame_changed : signals::lower_frame_changed,
                   fmt::format("It changes {}, which {}.", code_span(function),
                               clues.failure.kind == FailureKind::Link ? "the link lacks"
                                                                       : "is on the stack"),
                   file);
}

/// Tests and sources of one subsystem share a folder's name, such as "InstCombine" or "AMDGPU".
void find_subsystem(const FileChange &file, const Clues &clues, Point &best) {
  const std::vector<std::string_view> parts =
      split(clues.test.empty() ? clues.file : clues.test, "/");
  if (parts.size() < 2 || is_test_data(file.path))
    return;
  constexpr std::array<std::string_view, 5> generic = {"lib", "src", "source", "include", "tools"};
  const std::string_view folder = parts[parts.size() - 2];
  if (!contains(generic, folder) && has(file.path, fmt::format("/{}", folder)))
    best.offer(signals::same_subsystem,
               fmt::format("It changes {}, and the failure is in {} too.",
                           code_span(base_name(file.path)), code_span(folder)),
               file);
}

/// When many tests break at once, a bystander that happens to touch one of them is to be expected.
/// Touching the failing test counts only as far as the commit touches the rest of the crowd too.
void discount_for_crowd(Point &test, const Changes &changes, int crowd) {
  const auto touched = std::ranges::count_if(
      changes.files, [](const FileChange &file) { return is_test_data(file.path); });
  const double share = static_cast<double>(std::max<std::ptrdiff_t>(touched, 1)) / crowd;
  if (share >= 0.5 || test.sentence.empty())
    return;
  test.signal = {1 + (test.signal.weight - 1) * share * share};
  test.sentence += fmt::format(" But {} began to fail alike.", count_of(crowd - 1, "other test"));
}

} // namespace

bool was_moved(const FileChange &file, const Changes &changes) {
  return file.status == FileStatus::Added &&
         std::ranges::any_of(changes.files, [&](const FileChange &old) {
           return old.status == FileStatus::Deleted &&
                  (old.old_blob == file.new_blob || base_name(old.path) == base_name(file.path));
         });
}

Evidence weigh(const Changes &changes, const Clues &clues, const Layout &layout,
               bool test_was_red) {
  if (!changes.known)
    return {.sentences = {"Its changes are not in this clone."}};
  Reach reach{signals::inert, true, "It changes no file."};
  Point text;
  Point place;
  Point test;
  for (const FileChange &file : changes.files) {
    Reach own = reach_of(file, clues, layout);
    if (!own.against) {
      if (!is_failing_test(file.path, clues, layout)) {
        find_text(file, clues, text);
        find_failing_file(file, clues, place);
      } else if (!test_was_red && !was_moved(file, changes)) {
        find_in_test(file, clues, test);
      }
      find_frames(file, clues, place);
      find_subsystem(file, clues, place);
    }
    if (own.weight >= reach.weight)
      reach = std::move(own);
  }
  discount_for_crowd(test, changes, clues.crowd);
  if (test.signal.weight > place.signal.weight)
    place = std::move(test);

  Evidence evidence{.weight = reach.weight * text.signal.weight * place.signal.weight,
                    .reach = reach.weight,
                    .strong = text.signal.strong || place.signal.strong,
                    .against = reach.against,
                    .wrote_site = place.signal.weight >= signals::failing_line_written.weight,
                    .changed_cause = text.signal.strong,
                    .only_tests = std::ranges::all_of(changes.files, [](const FileChange &file) {
                      return is_test_data(file.path) || is_unit_test(file.path);
                    })};
  if (place.signal.weight > text.signal.weight)
    std::swap(text, place);
  evidence.exhibit = text.exhibit ? text.exhibit : place.exhibit;
  for (const std::string &sentence : {text.sentence, place.sentence, reach.sentence})
    if (!sentence.empty())
      evidence.sentences.push_back(sentence);
  if (evidence.sentences.empty())
    evidence.sentences.emplace_back("It changes code, but nothing in the log points at it.");
  return evidence;
}

std::vector<Evidence> weigh_commits(const std::vector<Candidate> &range, const Clues &clues,
                                    const Layout &layout, Position test_red_since) {
  std::vector<Evidence> all;
  all.reserve(range.size());
  for (const Candidate &candidate : range)
    all.push_back(
        weigh(*candidate.changes, clues, layout, candidate.commit.position > test_red_since));
  return all;
}

} // namespace culprit

#include "server/triage/place_points.h"

#include "server/triage/paths.h"
#include "server/triage/reach.h"
#include "server/triage/test_marks.h"
#include "storage/records/text.h"

#include <re2/re2.h>

namespace culprit {
namespace {

Point about(const Signal &signal, const FileChange &file, const DiffLine *line = nullptr) {
  return {.signal = &signal,
          .details = {code_span(file.path)},
          .exhibit = line ? std::optional<Exhibit>({file.path, *line}) : std::nullopt};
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

/// FileCheck reads from the top, so a case that is added further down leaves the failing one as it
/// was.
bool only_extends(const FileChange &test, const Failure &failure) {
  return failure.kind == FailureKind::FileCheck && failure.line && !test.lines.empty() &&
         std::ranges::all_of(test.lines, [&](const DiffLine &line) {
           return line.added && line.number > *failure.line && !has(line.text, "RUN:");
         });
}

bool changes_near(const FileChange &file, int number, int distance) {
  return std::ranges::any_of(
      file.lines, [&](const DiffLine &line) { return std::abs(line.number - number) <= distance; });
}

/// A change far from the error can still cause it, by way of a name that the error is about, or in
/// a script, which runs from top to bottom.
bool changes_only_far_from(const FileChange &file, const Clues &clues) {
  constexpr int near = 30;
  const std::optional<int> number = clues.failure.line;
  return number && *number <= file.line_count && !is_build_file(file.path) &&
         !changes_near(file, *number, near) &&
         std::ranges::none_of(clues.names, [&](const NameClue &clue) {
           return clue.mention == Mention::Named && is_compound(clue.name) &&
                  (file.added_names.contains(clue.name) || file.removed_names.contains(clue.name));
         });
}

/// A name becomes unknown in a file by its use, or by a change to what the file declares or
/// includes.
bool leaves_unknown_name_alone(const FileChange &file, const Clues &clues) {
  if (!clues.name_is_unknown || clues.failure.kind != FailureKind::Compile || file.lines.empty() ||
      file.status != FileStatus::Modified)
    return false;
  const auto name = std::ranges::find(clues.names, Mention::Named, &NameClue::mention);
  return name != clues.names.end() && std::ranges::none_of(file.lines, [&](const DiffLine &line) {
           return has(line.text, name->name) ||
                  parsing::starts_with_any(line.text, {"#", "using ", "namespace "});
         });
}

Point point_in_failing_file(const FileChange &file, const Clues &clues) {
  constexpr int same_statements = 10;
  const Failure &failure = clues.failure;
  if (failure.kind == FailureKind::Crash || failure.kind == FailureKind::Sanitizer)
    return about(failure.line && changes_near(file, *failure.line, same_statements)
                     ? signals::crash_line_changed
                     : signals::crash_site_changed,
                 file);
  if (const DiffLine *line = failing_line(file, clues))
    return about(signals::failing_line_written, file, line);
  if (changes_only_far_from(file, clues))
    return about(signals::failing_file_changed_elsewhere, file);
  return about(leaves_unknown_name_alone(file, clues) ? signals::failing_file_changed_otherwise
                                                      : signals::failing_file_changed,
               file);
}

void find_frames(const FileChange &file, const Clues &clues, Point &best) {
  // A compiler that crashes on a whole project has no test to point elsewhere.
  const size_t top_frames = is_compiler_crash(clues.failure) ? near_frames : 2;
  const bool link = clues.failure.kind == FailureKind::Link;
  const std::vector<std::string> &symbols = clues.failure.symbols;
  for (size_t depth = 0; depth < symbols.size() && (link || depth < near_frames); ++depth)
    for (const std::string &function : file.functions) {
      if (!same_function(symbols[depth], function))
        continue;
      // Defining a symbol does not make it go missing.
      const auto use = file.added_names.find(last_name(function));
      const bool supplies = clues.name_is_unknown && use != file.added_names.end() &&
                            use->second.novel && is_other_file(file, clues);
      best.offer({depth < top_frames && !supplies ? &signals::top_frame_changed
                                                  : &signals::lower_frame_changed,
                  {code_span(function), link ? "the link lacks" : "is on the stack"}});
    }
}

/// "Foo" of "Foo.h", "Foo.cpp" and "FooTest.cpp".
std::string_view unit_of(std::string_view path) {
  std::string_view name = without_extension(base_name(path));
  for (const std::string_view ending : {"Tests", "Test", "_test"})
    parsing::consume_suffix(name, ending);
  return name;
}

/// "Transforms/MergeICmps/a.ll" is the test of MergeICmps.cpp, and SmallVectorTest of
/// SmallVector.h.
bool is_tested_unit(std::string_view path, const Clues &clues) {
  const std::string_view unit = unit_of(path);
  std::string_view test = clues.test;
  if (test.empty() && clues.failure.kind == FailureKind::UnitTest)
    test = base_name(clues.file);
  return has(test, unit) && (is_compound(unit) || has(unit, "-")) &&
         (is_translation_unit(path) || is_header(path)) && !is_test(path) &&
         std::ranges::any_of(split(test, "/"),
                             [&](std::string_view part) { return unit_of(part) == unit; });
}

/// Of several tests that fail alike, one may well be named after a bystander's file.
Point point_in_namesake(const FileChange &file, const Clues &clues) {
  Point point = about(signals::namesake_changed, file);
  if (!clues.crowd_tests || clues.crowd == 1 || clues.test.empty())
    return point;
  const auto alike = std::ranges::count_if(
      *clues.crowd_tests, [&](const auto &test) { return has(test.second, unit_of(file.path)); });
  point.diluted = 2 * alike <= clues.crowd;
  point.amount = point.diluted ? static_cast<double>(alike) / clues.crowd : 1;
  return point;
}

/// The file is gone, and the error says that it cannot be found.
bool is_missed(const FileChange &file, const Clues &clues) {
  static const RE2 missing(
      R"((?i)not found|no such file|cannot (?:find|open)|could not find|missing and no)",
      RE2::Latin1);
  return file.status == FileStatus::Deleted && is_named(file.path, clues) &&
         !same_file(clues.file, file.path) && is_build_error(clues.failure) &&
         RE2::PartialMatch(clues.output, missing);
}

} // namespace

Point point_in_test(const FileChange &file, const Clues &clues) {
  if (file.status == FileStatus::Added)
    return about(signals::test_added, file);
  if (const DiffLine *line = failing_line(file, clues))
    return about(signals::failing_line_written, file, line);
  const FailureKind kind = clues.failure.kind;
  const bool marks_matter = kind == FailureKind::XPass || kind == FailureKind::Unresolved;
  if (file.lines.empty() || !std::ranges::all_of(file.lines, [&](const DiffLine &line) {
        return is_remark(line) || (!marks_matter && is_restriction(line));
      }))
    return about(only_extends(file, clues.failure) ? signals::test_extended : signals::test_changed,
                 file);
  return {};
}

Point point_in_unit_case(const Changes &changes, const Clues &clues) {
  Point point;
  for (const FileChange &file : changes.files)
    if (!clues.unit_case.empty() && is_unit_test(file.path))
      for (const DiffLine &line : file.lines)
        if (parsing::starts_with_any(line.text, {"TEST", "TYPED_TEST"}) &&
            has(without_spaces(line.text), clues.unit_case)) {
          if (!line.added)
            return {};
          point = about(signals::test_added, file, &line);
        }
  return point;
}

void find_place(const FileChange &file, const Clues &clues, Point &best) {
  if (is_test_input(file.path, clues))
    best.offer(about(signals::test_input_changed, file));
  if (is_missed(file, clues))
    best.offer(about(signals::missing_file_removed, file));
  if (same_file(clues.file, file.path))
    best.offer(point_in_failing_file(file, clues));
  else if (is_named(file.path, clues))
    best.offer(about(signals::named_file_changed, file));
  else if (!is_build_file(file.path) && unit_of(file.path) == unit_of(clues.file))
    best.offer({&signals::twin_changed, {code_span(file.path), code_span(base_name(clues.file))}});
  if (is_tested_unit(file.path, clues))
    best.offer(point_in_namesake(file, clues));
  find_frames(file, clues, best);
}

Point point_in_subsystem(const std::vector<const FileChange *> &code, const Clues &clues) {
  constexpr std::array<std::string_view, 6> generic = {"",       "lib",     "src",
                                                       "source", "include", "tools"};
  const std::string_view folder =
      base_name(folder_of(clues.test.empty() ? clues.file : clues.test));
  if (contains(generic, folder))
    return {};
  const std::string start = "/" + std::string(folder);
  for (const FileChange *file : code)
    if (!is_test_data(file->path) && (has(file->path, start) || file->path.starts_with(folder)))
      return {&signals::same_subsystem, {code_span(base_name(file->path)), code_span(folder)}};
  return {};
}

} // namespace culprit

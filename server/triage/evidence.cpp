#include "server/triage/evidence.h"

#include "server/triage/indirect_points.h"
#include "server/triage/nature_points.h"
#include "server/triage/paths.h"
#include "server/triage/place_points.h"
#include "server/triage/reach.h"
#include "server/triage/suite_points.h"
#include "server/triage/text_points.h"
#include "server/triage/word_points.h"
#include "storage/records/text.h"

#include <fmt/args.h>

#include <cmath>

namespace culprit {
namespace {

/// What one commit shows by itself.
struct Findings {
  Point reach, text, place;
  std::vector<Point> others;
  Reachable commit;
  bool changes_site = false; ///< It changes the failing test or file.
};

/// How many tests of the crowd the commit touches. Without their names, only the one at hand is
/// certain, though whoever wrote its failing line may well have written the others.
std::ptrdiff_t touched_of_crowd(const Changes &changes, const Clues &clues, bool wrote) {
  if (!clues.crowd_tests && !wrote)
    return 1;
  return std::ranges::count_if(changes.files, [&](const FileChange &file) {
    if (!clues.crowd_tests)
      return is_test_data(file.path);
    const auto [first, last] = clues.crowd_tests->equal_range(base_name(file.path));
    return std::any_of(first, last,
                       [&](const auto &test) { return ends_with_path(file.path, test.second); });
  });
}

/// When several tests break at once, a bystander that happens to touch one of them is to be
/// expected. Touching the failing test counts only as far as the commit touches the others too.
void discount_for_crowd(Point &test, const Changes &changes, const Clues &clues) {
  constexpr int small_crowd = 3;
  const bool wrote = test.is(signals::test_added) || test.is(signals::failing_line_written);
  if (!test || clues.crowd == 1 || (wrote && clues.crowd <= small_crowd))
    return;
  const auto touched = std::max<std::ptrdiff_t>(touched_of_crowd(changes, clues, wrote), 1);
  const double share = static_cast<double>(touched) / clues.crowd;
  if (share >= 0.5 && touched > 1)
    return;
  const double whole = test.signal->estimate;
  test.amount = std::log(1 + (whole - 1) * share * share) / std::log(whole);
  test.diluted = true;
}

bool is_telling(const Point &point) { return point && point.signal->estimate >= telling_estimate; }

/// A race or a hang strikes where it likes, so being near it once is not enough for blame.
bool may_be_near_by_chance(const Point &place, const Failure &failure) {
  return (place.is(signals::namesake_changed) || place.is(signals::crash_line_changed)) &&
         (failure.kind == FailureKind::Timeout || failure.silent ||
          failure.sanitizer == "ThreadSanitizer");
}

/// `commands` are the failing test's, if they are known.
Findings examine(const Candidate &candidate, const Clues &clues, const Layout &layout,
                 std::string_view commands, bool test_was_red) {
  const Changes &changes = *candidate.changes;
  Findings found{.commit = {&candidate}};
  Reach reach;
  Point test;
  bool touches_test = false;
  for (const FileChange &file : changes.files) {
    Reach own = reach_of(file, clues, layout);
    if (own.signal == &signals::unnamed_component && has(commands, own.subject))
      own = {&signals::own_project, false};
    if (own.signal->estimate >= reach.signal->estimate)
      reach = own;
    if (own.against)
      continue;
    found.commit.files.push_back(&file);
    if (!is_failing_test(file, clues, layout)) {
      find_text(file, clues, found.text);
      find_indirect(file, clues, found.text);
      find_place(file, clues, found.place);
      found.changes_site |= same_file(clues.file, file.path);
      continue;
    }
    touches_test = true;
    if (!test_was_red && !was_moved(file, changes))
      test.offer(point_in_test(file, clues));
  }
  found.reach = point_of(reach, clues);
  if (reach.against)
    return found;
  if (!test_was_red)
    test.offer(point_in_unit_case(changes, clues));
  discount_for_crowd(test, changes, clues);
  found.changes_site |= test.strong();
  found.commit.excused = touches_test && !test.strong();
  if (!test.diluted || !found.place)
    found.place.offer(std::move(test));
  found.commit.pointed_at = is_telling(found.text) || is_telling(found.place);
  found.others = nature_points(found.commit, clues);
  found.others.push_back(point_in_exercised_code(found.commit, clues, layout));
  found.others.push_back(point_in_other_tests(found.commit, clues, layout));
  found.others.push_back(point_in_subsystem(found.commit.files, clues));
  // The message of a commit that changes only tests is about those tests.
  if (found.commit.excused &&
      std::ranges::all_of(found.commit.files, is_test_data, &FileChange::path))
    found.commit.files.clear();
  return found;
}

/// Whoever adds a test or edits a file usually sees it work, with all that came before.
void add_order_points(std::vector<Findings> &found, const std::vector<Candidate> &range) {
  const Commit *adder = nullptr;
  const Commit *editor = nullptr;
  const auto name = [](const Commit *commit) { return code_span(short_sha(commit->sha)); };
  for (size_t i = range.size(); i-- > 0;) {
    Findings &own = found[i];
    if (adder && !own.commit.files.empty())
      own.others.push_back({&signals::test_added_later, {name(adder)}});
    else if (editor && own.changes_site)
      own.others.push_back({&signals::site_changed_later, {name(editor)}});
    if (own.place.is(signals::test_added) && own.place.strong())
      adder = &range[i].commit;
    if (own.changes_site)
      editor = &range[i].commit;
  }
}

double factor_of(const Point &point, const Layout &layout) {
  const auto trial = layout.trial_factors.find(point.signal->name);
  return std::pow(trial == layout.trial_factors.end() ? point.signal->factor : trial->second,
                  point.amount);
}

std::string sentence_of(const Point &point, const Clues &clues) {
  fmt::dynamic_format_arg_store<fmt::format_context> details;
  for (const std::string &detail : point.details)
    details.push_back(std::string_view(detail));
  std::string sentence = fmt::vformat(point.signal->sentence, details);
  if (point.diluted)
    sentence +=
        fmt::format(" But {} began to fail alike.", count_of(clues.crowd - 1, "other test"));
  return sentence;
}

Evidence sum_up(Findings found, const Changes &changes, const Clues &clues, const Layout &layout) {
  constexpr double worth_saying = 0.4; // The logarithm of a factor.
  if (!changes.known)
    return {.sentences = {"Its changes are not in this clone."}};
  const Point &place = found.place;
  Evidence evidence{.reach = factor_of(found.reach, layout),
                    .strong = found.text.strong() ||
                              (place.strong() && !may_be_near_by_chance(place, clues.failure)),
                    .against = found.reach.signal->strength == Strength::Against,
                    .wrote_site = place.strong() && (place.is(signals::test_added) ||
                                                     place.is(signals::failing_line_written)),
                    .changed_cause = found.text.strong(),
                    .only_tests = std::ranges::all_of(changes.files, is_test, &FileChange::path)};
  std::vector<Point> points = {std::move(found.text), std::move(found.place)};
  std::erase_if(points, std::logical_not());
  std::ranges::stable_sort(points, std::greater(), [&](const Point &point) {
    return std::pair(point.strong(), point.signal->estimate);
  });
  const size_t specific = points.size();
  std::erase_if(found.others, std::logical_not());
  std::ranges::stable_sort(found.others, std::greater(),
                           [&](const Point &point) { return factor_of(point, layout); });
  std::ranges::move(found.others, std::back_inserter(points));
  if (!found.reach.is(signals::own_project))
    points.push_back(std::move(found.reach));

  for (size_t i = 0; i < points.size(); ++i) {
    Point &point = points[i];
    const double factor = factor_of(point, layout);
    evidence.weight *= factor;
    evidence.amounts.emplace_back(point.signal, point.amount);
    if (i < specific || std::abs(std::log(factor)) >= worth_saying)
      evidence.sentences.push_back(sentence_of(point, clues));
    if (!evidence.exhibit)
      evidence.exhibit = std::move(point.exhibit);
  }
  if (evidence.sentences.empty())
    evidence.sentences.emplace_back("It changes code, but nothing in the log points at it.");
  return evidence;
}

} // namespace

bool was_moved(const FileChange &file, const Changes &changes) {
  return file.status == FileStatus::Added &&
         std::ranges::any_of(changes.files, [&](const FileChange &old) {
           return old.status == FileStatus::Deleted &&
                  (old.old_blob == file.new_blob || base_name(old.path) == base_name(file.path));
         });
}

std::vector<Evidence> weigh_commits(const std::vector<Candidate> &range, const Clues &clues,
                                    const Layout &layout, Position test_red_since) {
  std::vector<Findings> found;
  std::vector<Reachable> reachable;
  found.reserve(range.size());
  const TestWords *test = range.empty() ? nullptr : range.back().test_words.get();
  const std::string_view commands = test ? test->command_lines : std::string_view();
  const std::vector<const RunBy *> not_run = folders_not_run(commands, clues, layout);
  for (const Candidate &candidate : range) {
    Findings &own = found.emplace_back(
        examine(candidate, clues, layout, commands, candidate.commit.position > test_red_since));
    own.others.push_back(point_in_code_not_run(own.commit, not_run, clues, layout));
    reachable.push_back(own.commit);
  }
  add_order_points(found, range);
  std::vector<std::vector<Point>> words = word_points(reachable, clues);

  std::vector<Evidence> all;
  all.reserve(range.size());
  for (size_t i = 0; i < range.size(); ++i) {
    std::ranges::move(words[i], std::back_inserter(found[i].others));
    all.push_back(sum_up(std::move(found[i]), *range[i].changes, clues, layout));
  }
  return all;
}

} // namespace culprit

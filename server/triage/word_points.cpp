#include "server/triage/word_points.h"

#include "server/triage/paths.h"
#include "server/triage/words.h"
#include "storage/records/text.h"

#include <fmt/format.h>

#include <cmath>

namespace culprit {
namespace {

using WordSets = std::vector<const Words *>;

/// A part of a commit that words are looked for in.
struct Field {
  const Signal &signal;
  double usual_size; ///< In words.
  void (*collect)(const Reachable &, WordSets &);
};

void collect_message(const Reachable &commit, WordSets &sets) {
  sets.push_back(&commit.changes().message_words);
}

void collect_paths(const Reachable &commit, WordSets &sets) {
  sets.push_back(&commit.changes().code_path_words);
}

/// The tests that come with a change tell what it affects, even where its sources' names do not.
void collect_test_paths(const Reachable &commit, WordSets &sets) {
  if (!commit.excused)
    sets.push_back(&commit.changes().test_path_words);
}

void collect_lines(const Reachable &commit, WordSets &sets) {
  for (const FileChange *file : commit.files)
    sets.push_back(&file->words);
}

void collect_nearby(const Reachable &commit, WordSets &sets) {
  for (const FileChange *file : commit.files)
    sets.push_back(&file->nearby_words);
}

/// A commit that changes what a tool prints has to update the tests that its author ran.
void collect_test_lines(const Reachable &commit, WordSets &sets) {
  if (!commit.excused && !std::ranges::all_of(commit.files, is_test_data, &FileChange::path))
    sets.push_back(&commit.changes().test_line_words);
}

void collect_subject(const Reachable &commit, WordSets &sets) {
  collect_message(commit, sets);
  collect_paths(commit, sets);
  collect_test_paths(commit, sets);
}

struct Overlap {
  std::vector<size_t> shared; ///< Indices into the failure's words.
  size_t size = 0;
};

Overlap find_overlap(const WordSets &sets, const std::vector<WordClue> &wanted) {
  Overlap overlap;
  for (const Words *words : sets) {
    overlap.size += words->size();
    auto from = words->begin();
    for (size_t i = 0; i < wanted.size() && from != words->end(); ++i) {
      from = std::lower_bound(from, words->end(), wanted[i].word);
      if (from != words->end() && *from == wanted[i].word)
        overlap.shared.push_back(i);
    }
  }
  std::ranges::sort(overlap.shared);
  overlap.shared.erase(std::ranges::unique(overlap.shared).begin(), overlap.shared.end());
  return overlap;
}

/// What each word is worth to a commit that has it.
std::vector<double> worth_of(const std::vector<WordClue> &wanted,
                             const std::vector<Overlap> &range) {
  constexpr double table_commits = 10; // What the built-in table counts for beside the range.
  constexpr double commonplace = 0.5;  // A word in this share of commits says nothing.
  std::vector<double> holders(wanted.size());
  for (const Overlap &overlap : range)
    for (const size_t i : overlap.shared)
      ++holders[i];
  double length = 0;
  for (const WordClue &clue : wanted)
    length += clue.emphasis;
  // A long log has more chances to match. Rarity counts a little more than in proportion.
  const double damping = std::pow(std::max(length, 1.0), 0.2);
  std::vector<double> worth(wanted.size());
  for (size_t i = 0; i < wanted.size(); ++i)
    if (holders[i] > 0) {
      const double share = (table_commits * wanted[i].share + holders[i] - 1) /
                           (table_commits + static_cast<double>(range.size()) - 1);
      const double rarity = std::max(0.0, std::log(commonplace / share));
      worth[i] = wanted[i].emphasis * rarity * std::pow(rarity / 3, 0.25) / damping;
    }
  return worth;
}

/// The best few words, leaving out those that are part of another.
std::string spell(const std::vector<size_t> &best_first, const std::vector<double> &worth,
                  const std::vector<WordClue> &wanted) {
  constexpr size_t most = 3;
  std::vector<std::string> said;
  for (const size_t i : best_first) {
    if (worth[i] < worth[best_first.front()] / 2)
      break;
    const std::string &word = wanted[i].spelling;
    if (std::ranges::any_of(said, [&](const std::string &other) { return has(other, word); }))
      continue;
    std::erase_if(said, [&](const std::string &other) { return has(word, other); });
    said.push_back(word);
    if (said.size() == most)
      break;
  }
  std::ranges::transform(said, said.begin(), code_span);
  return fmt::to_string(fmt::join(said, ", "));
}

Point point_of(const Field &field, Overlap &overlap, const std::vector<double> &worth,
               const std::vector<WordClue> &wanted) {
  constexpr double next_word = 0.8; // Words overlap, so each counts for less than the one before.
  std::erase_if(overlap.shared, [&](size_t i) { return worth[i] == 0; });
  if (overlap.shared.empty())
    return {};
  std::ranges::stable_sort(overlap.shared, std::greater(), [&](size_t i) { return worth[i]; });
  double amount = 0;
  for (double part = 1; const size_t i : overlap.shared) {
    amount += part * worth[i];
    part *= next_word;
  }
  const double bulk = (1 + std::sqrt(static_cast<double>(overlap.size) / field.usual_size)) / 2;
  return {&field.signal, {spell(overlap.shared, worth, wanted)}, amount / bulk};
}

void add_points(std::vector<std::vector<Point>> &points, const std::vector<Reachable> &range,
                const Field &field, const std::vector<WordClue> &wanted) {
  std::vector<Overlap> overlaps;
  overlaps.reserve(range.size());
  for (WordSets sets; const Reachable &commit : range) {
    sets.clear();
    if (!commit.files.empty())
      field.collect(commit, sets);
    overlaps.push_back(find_overlap(sets, wanted));
  }
  const std::vector<double> worth = worth_of(wanted, overlaps);
  for (size_t i = 0; i < range.size(); ++i)
    if (Point point = point_of(field, overlaps[i], worth, wanted))
      points[i].push_back(std::move(point));
}

/// A commit that has a word in one place tends to have it in the others, so the sum is flattened.
/// Returns the new sum.
double flatten(std::vector<Point> &points) {
  constexpr double knee = 8;
  double sum = 0;
  for (const Point &point : points)
    sum += point.amount;
  const double flat = knee * std::log1p(sum / knee);
  for (Point &point : points)
    point.amount *= flat / sum;
  return flat;
}

/// Some failures share many words with any commit, and others few even with their culprit. So words
/// count in relation to the best match of the range.
void temper(std::vector<std::vector<Point>> &range) {
  constexpr double usual_best = 6;
  double best = 0;
  for (std::vector<Point> &points : range)
    best = std::max(best, flatten(points));
  for (std::vector<Point> &points : range)
    for (Point &point : points)
      point.amount *= 2 * usual_best / (usual_best + best);
}

} // namespace

std::vector<std::vector<Point>> word_points(const std::vector<Reachable> &range,
                                            const Clues &clues) {
  std::vector<std::vector<Point>> points(range.size());
  add_points(points, range, {signals::words_in_message, 50, collect_message}, clues.words);
  add_points(points, range, {signals::words_in_paths, 15, collect_paths}, clues.words);
  add_points(points, range, {signals::words_in_test_paths, 15, collect_test_paths}, clues.words);
  add_points(points, range, {signals::words_in_lines, 250, collect_lines}, clues.words);
  add_points(points, range, {signals::words_nearby, 100, collect_nearby}, clues.words);
  add_points(points, range, {signals::words_in_tests, 100, collect_test_lines}, clues.words);
  if (const TestWords *test = range.empty() ? nullptr : range.back().candidate->test_words.get()) {
    add_points(points, range, {signals::test_commands_in_subject, 70, collect_subject},
               test->commands);
    add_points(points, range, {signals::test_words_in_subject, 70, collect_subject}, test->text);
    add_points(points, range, {signals::test_words_in_lines, 100, collect_lines}, test->text);
    add_points(points, range, {signals::test_commands_in_lines, 100, collect_lines},
               test->commands);
    add_points(points, range, {signals::test_words_nearby, 100, collect_nearby}, test->text);
  }
  temper(points);
  return points;
}

} // namespace culprit

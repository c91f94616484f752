#include "server/triage/words.h"

#include "storage/records/text.h"

#include <unordered_map>

namespace culprit {
namespace {

using parsing::is_digit;
using parsing::is_letter;
using parsing::is_upper;

constexpr double unlisted = 0.003; // The share of a word that is too rare for the table.
constexpr size_t shortest_stem = 3;
constexpr size_t longest_word = 24; // Longer runs of letters are hashes or mangled names.

/// The end of the word that starts at `at`: "X86", "DAG" or "Combiner" of "X86DAGCombiner".
size_t word_end(std::string_view text, size_t at) {
  const auto is_lower = [&](size_t i) {
    return i < text.size() && text[i] >= 'a' && text[i] <= 'z';
  };
  size_t end = at + 1;
  if (is_upper(text[at]))
    while (end < text.size() && is_upper(text[end]) && !is_lower(end + 1))
      ++end;
  if (end == at + 1)
    while (is_lower(end))
      ++end;
  while (end < text.size() && is_digit(text[end]))
    ++end;
  return end;
}

/// Crude, but both sides are cut alike: "vectorizer", "vectorized" and "vectorization" meet.
std::string_view stem_of(std::string_view word) {
  const auto strip = [&](parsing::Texts endings) {
    for (const std::string_view ending : endings)
      if (word.size() >= ending.size() + shortest_stem && parsing::consume_suffix(word, ending))
        return;
  };
  if (word.ends_with('s') && !word.ends_with("ss"))
    strip({"s"});
  switch (word.back()) { // Only spares the comparisons.
  case 'n':
    strip({"ication", "ation", "ion"});
    break;
  case 'g':
  case 'd':
    strip({"ating", "ated", "ing", "ied", "ed"});
    break;
  case 'r':
    strip({"ator", "ier", "er"});
    break;
  case 'e':
  case 'y':
    strip({"ate", "ie", "e", "y"});
    break;
  default:
    break;
  }
  return word;
}

template <class Visit> void visit_words(std::string_view text, const Visit &visit) {
  std::array<char, 2 * longest_word> pair{}; // The previous word, then this one, in lower case.
  size_t previous = 0;
  size_t previous_start = 0;
  for (size_t at = 0, last_end = 0; at < text.size();) {
    if (!is_letter(text[at])) {
      for (const bool number = is_digit(text[at++]);
           number && at < text.size() && (is_letter(text[at]) || is_digit(text[at]));)
        ++at;
      continue;
    }
    const size_t end = word_end(text, at);
    const size_t size = end - at;
    const char gap = at == last_end + 1 ? text[last_end] : '\0';
    if (size > longest_word || (at != last_end && gap != '_' && gap != '-' && gap != ' '))
      previous = 0;
    if (size <= longest_word) {
      for (size_t i = 0; i < size; ++i)
        pair[previous + i] = static_cast<char>(text[at + i] | ' ');
      if (size >= shortest_stem)
        visit(stem_of({pair.data() + previous, size}), text.substr(at, size));
      if (previous > 0 && previous + size > shortest_stem)
        visit(stem_of({pair.data(), previous + size}),
              text.substr(previous_start, end - previous_start));
      std::copy_n(pair.data() + previous, previous > 0 ? size : 0, pair.data());
      previous = size;
      previous_start = at;
    }
    at = last_end = end;
  }
}

/// Each line is a share in thousandths, and then words that have it.
std::unordered_map<Word, double> read_common_words() {
  constexpr std::string_view table =
#include "server/triage/common_words.inc"
      ;
  std::unordered_map<Word, double> shares;
  for (std::string_view line : split(table, "\n"))
    if (const std::optional<int> thousandths = parsing::consume_number(line))
      for (const std::string_view stem : split(trim(line), " "))
        shares[word_of(stem)] = *thousandths / 1000.0;
  return shares;
}

} // namespace

void for_each_word(std::string_view text,
                   const std::function<void(std::string_view, std::string_view)> &visit) {
  visit_words(text, visit);
}

Word word_of(std::string_view stem) {
  Word hash = 2166136261U; // FNV-1a, which unlike std::hash is the same everywhere.
  for (const char c : stem)
    hash = (hash ^ static_cast<unsigned char>(c)) * 16777619U;
  return hash;
}

void add_words(Words &words, std::string_view text) {
  visit_words(text, [&](std::string_view stem, std::string_view /*spelling*/) {
    words.push_back(word_of(stem));
  });
}

void settle(Words &words) {
  std::ranges::sort(words);
  words.erase(std::ranges::unique(words).begin(), words.end());
  words.shrink_to_fit();
}

double usual_share(Word word) {
  static const std::unordered_map<Word, double> shares = read_common_words();
  const auto found = shares.find(word);
  return found == shares.end() ? unlisted : found->second;
}

bool is_rare(std::string_view name) {
  bool rare = false;
  visit_words(name, [&](std::string_view stem, std::string_view /*spelling*/) {
    rare = rare || usual_share(word_of(stem)) == unlisted;
  });
  return rare;
}

} // namespace culprit

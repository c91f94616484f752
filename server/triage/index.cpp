#include "server/triage/index.h"

#include "server/triage/paths.h"
#include "server/triage/words.h"
#include "storage/records/text.h"

#include <re2/re2.h>

#include <set>
#include <span>
#include <utility>

namespace culprit {
namespace {

/// Without trailers and links, which say nothing of the change.
std::vector<std::string_view> message_lines(std::string_view message) {
  constexpr size_t longest = 4000;
  std::vector<std::string_view> lines = split(message.substr(0, longest), "\n");
  std::erase_if(lines, [](std::string_view line) {
    return parsing::contains_any(line, {"://", "-by: "}) ||
           parsing::starts_with_any(line, {"Reviewers:", "Reviewed ", "Subscribers:", "llvm-svn:"});
  });
  return lines;
}

/// Without the project's folder, so that it reads the same in the monorepo and outside it.
std::string_view telling_path(const FileChange &file) {
  const std::string_view path = without_extension(file.path);
  return file.sole_project.empty() ? path.substr(path.find('/') + 1) : path;
}

/// Generated tables can change by the hundred thousand lines, and their start is enough.
std::span<const DiffLine> first_lines(const FileChange &file) {
  constexpr size_t most = 2000;
  return std::span(file.lines).first(std::min(file.lines.size(), most));
}

/// The parts of the line's string literals that a program would print unchanged, if they are long
/// enough to be one message's alone.
template <class Visit> void for_each_message(std::string_view line, Visit visit) {
  constexpr size_t shortest = 20;
  constexpr std::ptrdiff_t fewest_spaces = 2;
  if (!has(line, "\"") || line.starts_with("//"))
    return;
  const std::vector<std::string_view> parts = split(line, "\"");
  for (size_t i = 1; i + 1 < parts.size(); i += 2)
    for (std::string_view rest = parts[i]; !rest.empty();) {
      const std::string_view piece = trim(rest.substr(0, rest.find_first_of("%{}|\\")));
      if (piece.size() >= shortest && std::ranges::count(piece, ' ') >= fewest_spaces)
        visit(piece);
      rest.remove_prefix(std::min(rest.find_first_of("%{}|\\"), rest.size()));
      const bool placeholder = rest.starts_with('%') || rest.starts_with('\\');
      rest.remove_prefix(std::min<size_t>(placeholder ? 2 : 1, rest.size()));
    }
}

std::vector<Literal> new_literals(const FileChange &file) {
  constexpr size_t most = 100;
  std::set<std::string_view> known;
  for (const DiffLine &line : first_lines(file))
    if (!line.added)
      for_each_message(line.text, [&](std::string_view text) { known.insert(text); });
  std::vector<Literal> literals;
  for (size_t index = 0; const DiffLine &line : first_lines(file)) {
    if (line.added)
      for_each_message(line.text, [&](std::string_view text) {
        if (literals.size() < most && known.insert(text).second)
          literals.push_back({index, std::string(text)});
      });
    ++index;
  }
  return literals;
}

} // namespace

void index_commit(Changes &changes, std::string_view message) {
  static const RE2 harmless(R"(\bNFCI?\b|(?i:\bno (?:\w+ )?functional(?:ity)? changes?\b))",
                            RE2::Latin1);
  static const RE2 switch_on(R"((?i)\b(?:(?:re-?)?enable|turn on|default)\b)", RE2::Latin1);
  // Not a bare "simplify", "factor" or "tidy", which also name what LLVM's own tools do.
  static const RE2 tidy(
      R"((?i)\b(?:renam(?:e|ing) |clean ?up|refactor|reformat|constif|typos?\b|)"
      R"(whitespace|factor out|(?:fix|update|add|improve)\w* (?:\w+ )?comment|)"
      R"(simplify (?:\w+ )?(?:code|logic)|(?:remove|delete|drop).* (?:dead|unused) |)"
      R"((?:fix|silence|avoid|suppress).* warning))",
      RE2::Latin1);
  // The verb comes first, after any "[tag]" and "tag:".
  static const RE2 extend(
      R"((?i)^(?:\[[^\]]*\] *|\S+: )*)"
      R"((?:add|implement|teach|support|introduce|emit|allow|improve|enhance|optimi[sz]e))",
      RE2::Latin1);
  changes.extends = RE2::PartialMatch(parsing::before(message, "\n"), extend);
  changes.tidies = RE2::PartialMatch(parsing::before(message, "\n"), tidy);
  changes.claims_no_effect = RE2::PartialMatch(message, harmless);
  changes.enables = RE2::PartialMatch(parsing::before(message, "\n"), switch_on);
  for (const std::string_view line : message_lines(message))
    add_words(changes.message_words, line);
  settle(changes.message_words);
  for (const FileChange &file : changes.files)
    if (!is_documentation(file.path))
      add_words(is_test_data(file.path) ? changes.test_path_words : changes.code_path_words,
                telling_path(file));
  settle(changes.code_path_words);
  settle(changes.test_path_words);
}

void index_lines(FileChange &file) {
  if (is_test_data(file.path))
    return;
  for (const DiffLine &line : first_lines(file))
    add_words(file.words, line.text);
  for (const std::string &function : file.functions)
    add_words(file.nearby_words, function);
  add_words(file.nearby_words, std::exchange(file.surroundings, {}));
  settle(file.nearby_words);
  settle(file.words);
  file.literals = new_literals(file);
}

std::vector<const FileChange *> sample_of_tests(const Changes &changes) {
  constexpr size_t most = 4;
  std::vector<const FileChange *> tests;
  for (const FileChange &file : changes.files)
    if (is_test_data(file.path) && file.status != FileStatus::Deleted)
      tests.push_back(&file);
  std::vector<const FileChange *> sample;
  for (size_t i = 0, size = std::min(most, tests.size()); i < size; ++i)
    sample.push_back(tests[i * tests.size() / size]);
  return sample;
}

void index_test_lines(Changes &changes, const std::vector<DiffLine> &lines) {
  constexpr size_t most = 300;
  for (const DiffLine &line : std::span(lines).first(std::min(lines.size(), most)))
    add_words(changes.test_line_words, line.text);
  settle(changes.test_line_words);
}

std::vector<std::string_view> indexed_texts(const Changes &changes, std::string_view message) {
  std::vector<std::string_view> texts = message_lines(message);
  for (const FileChange &file : changes.files) {
    texts.push_back(telling_path(file));
    texts.insert(texts.end(), file.functions.begin(), file.functions.end());
    for (const DiffLine &line : first_lines(file))
      texts.emplace_back(line.text);
  }
  return texts;
}

} // namespace culprit

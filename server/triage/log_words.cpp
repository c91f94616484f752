#include "server/triage/log_words.h"

#include "server/triage/paths.h"
#include "server/triage/test_location.h"
#include "server/triage/words.h"
#include "storage/records/text.h"

#include <re2/re2.h>

#include <unordered_set>

namespace culprit {
namespace {

/// What tools say whatever went wrong. Commits seldom have some of these, so they would look rare.
const Words &boilerplate() {
  static const Words words = [] {
    Words all;
    add_words(all,
              "fatal error, warning, note, assertion failed, failure, FileCheck error, CHECK-NEXT, "
              "expected string not found in input, scanning from here, stdin, Werror, "
              "possible intended match here, is not on the line after the previous match, "
              "previous match ended here, non-matching line after previous match is here, "
              "In file included from, in instantiation of, required from here, errors generated, "
              "command failed with exit status, exit code, RUN, REQUIRES, check-prefix, undefined "
              "reference to, symbol, "
              "PLEASE submit a bug report to, and include the crash backtrace, Stack dump, "
              "Program arguments, Running pass, on function, anonymous namespace, "
              "Traceback, most recent call last, const, void, unsigned int, char, bool, std, "
              "llvm, clang, lldb, cpp, test, suite, make");
    settle(all);
    return all;
  }();
  return words;
}

/// Collects distinct words. The first emphasis that a word gets stands.
class Collector {
public:
  void add(std::string_view text, double emphasis) {
    constexpr size_t most_words = 400;
    constexpr double of_boilerplate = 0.4;
    if (words_.size() == most_words)
      return;
    for_each_word(text, [&](std::string_view stem, std::string_view spelling) {
      const Word word = word_of(stem);
      if (words_.size() < most_words && seen_.insert(word).second)
        words_.push_back(
            {word, std::string(spelling), usual_share(word),
             emphasis * (std::ranges::binary_search(boilerplate(), word) ? of_boilerplate : 1)});
    });
  }
  void exclude(Word word) { seen_.insert(word); }
  std::vector<WordClue> take() {
    std::ranges::sort(words_, {}, &WordClue::word);
    return std::move(words_);
  }

private:
  std::vector<WordClue> words_;
  std::unordered_set<Word> seen_;
};

bool is_path_char(char c) { return is_name_char(c) || has("./\\+~-", {&c, 1}); }

/// Calls `visit` with each run of the characters that paths are made of.
template <class Visit> void for_each_run(std::string_view line, Visit visit) {
  while (!line.empty()) {
    const std::string_view run = parsing::consume_while(line, is_path_char);
    visit(run, parsing::consume_while(line, std::not_fn(is_path_char)));
  }
}

} // namespace

std::vector<std::string_view> output_lines(const Failure &failure) {
  constexpr size_t longest = 400;
  static const RE2 command(R"(RUN: |^[\s#]*(?:\+ |\$ |executed command)|(?: -\S+.*){4})",
                           RE2::Latin1);
  std::vector<std::string_view> lines = split(failure.excerpt, "\n");
  if (!has(failure.excerpt, trim(failure.key_line)))
    lines.insert(lines.begin(), failure.key_line);
  for (std::string_view &line : lines)
    line = line.substr(0, longest);
  // A compiler's crash points at the compiler, and not at the file that it happened to be reading.
  const std::string input =
      is_compiler_crash(failure)
          ? std::string(without_extension(parsing::base_name(failure.target))) + "."
          : "";
  std::erase_if(lines, [&](std::string_view line) {
    return (!input.empty() && has(line, input) && !has(failure.key_line, trim(line))) ||
           (!failure.test.empty() && has(line, failure.test)) ||
           (!has(line, "error: ") && RE2::PartialMatch(line, command));
  });
  return lines;
}

std::string without_folders(std::string_view line) {
  std::string kept;
  for_each_run(line, [&](std::string_view run, std::string_view gap) {
    kept.append(parsing::base_name(run)).append(gap);
  });
  return kept;
}

std::vector<std::string> files_in_output(const Failure &failure) {
  constexpr size_t most = 40;
  std::vector<std::string> files;
  for (const std::string_view line : output_lines(failure))
    for_each_run(line, [&](std::string_view run, std::string_view /*gap*/) {
      parsing::consume_suffix(run, ".");
      if (!parsing::consume_suffix(run, ".o")) // An object is named after its source.
        parsing::consume_suffix(run, ".obj");
      if (files.size() < most && has(parsing::base_name(run), "."))
        add_once(files, normalize_path(run));
    });
  return files;
}

std::vector<WordClue> words_of_failure(const Clues &clues) {
  constexpr double around = 0.7; // Beside the very name of the test or file.
  const Failure &failure = clues.failure;
  Collector words;
  words.add(without_extension(base_name(clues.test)), 1);
  words.add(without_extension(base_name(clues.file)), 1);
  words.add(folder_of(clues.test), around);
  words.add(base_name(folder_of(clues.file)), around);
  words.add(failure.pass, around);
  for (size_t i = 0; i < failure.symbols.size(); ++i)
    if (i < near_frames || failure.kind == FailureKind::Link)
      words.add(failure.symbols[i], around);
  words.add(test_suite(failure), around);
  words.add(runtime_of_suite(failure), around);
  if (!is_compiler_crash(failure))
    words.add(without_folders(failure.target), around);
  for (const std::string_view line : output_lines(failure))
    words.add(without_folders(line), 0.7);
  return words.take();
}

TestWords words_of_test(std::string_view text, const Clues &clues) {
  constexpr size_t longest = 20'000;
  Collector all;
  for (const WordClue &clue : clues.words)
    all.exclude(clue.word);
  Collector commands = all;
  std::string command_lines;
  for (const std::string_view line : split(text.substr(0, longest), "\n")) {
    all.add(line, 1);
    if (parsing::contains_any(line, {"RUN:", "DEFINE:", "REQUIRES:", "target triple"}))
      command_lines.append(line).append("\n");
  }
  commands.add(command_lines, 1);
  return {commands.take(), all.take(), has(command_lines, "RUN:") ? command_lines : ""};
}

bool mentions(const Clues &clues, std::string_view name) {
  bool found = false;
  for_each_word(name, [&](std::string_view stem, std::string_view spelling) {
    if (spelling.end() == name.end())
      found = found || std::ranges::binary_search(clues.words, word_of(stem), {}, &WordClue::word);
  });
  return found;
}

} // namespace culprit

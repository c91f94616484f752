// words.h - The words that a failure and a commit can have in common.
//
// The test "ConstantHoisting/ehpad.ll", the function "hoistConstants" and the title "Fix constant
// hoisting" share no name, but they are about one thing. So names are cut into words, which are
// lowercased and stemmed. Two neighbours also count as one word, which is far rarer than either,
// and makes "InstCombine" equal to "instcombine".
#pragma once
#include "storage/records/changes.h"

#include <functional>

namespace culprit {

/// A word on the failure's side.
struct WordClue {
  Word word = 0;
  std::string spelling;
  double share = 0;    ///< Of commits that usually have it.
  double emphasis = 1; ///< Less for a word that is only around the failure.
};

/// Those of the failing test that the failure does not have itself. The lists are sorted by `word`.
struct TestWords {
  std::vector<WordClue> commands; ///< Of its RUN lines and its target.
  std::vector<WordClue> text;     ///< Of all of it.
  std::string command_lines;      ///< What `commands` come from. Empty without a RUN line.
};

/// Calls `visit(stem, spelling)`, where `spelling` is a part of `text`.
void for_each_word(std::string_view text,
                   const std::function<void(std::string_view, std::string_view)> &visit);

Word word_of(std::string_view stem);
/// Appends; call settle() afterwards.
void add_words(Words &words, std::string_view text);
/// Sorts, and drops repeats.
void settle(Words &words);

/// The share of LLVM's commits that have the word in their message, paths or changed code.
double usual_share(Word word);
/// Whether some word of `name` is in few commits, unlike those of "SmallVector" or "getOperand".
bool is_rare(std::string_view name);

} // namespace culprit

// markdown.h - GitHub-flavoured Markdown in which text from logs and commits stays text.
//
// Outside code, GitHub turns "@name" into a notification and "#3" into a backlink, and no escape
// prevents that. So such text appears only in code spans and fences that it cannot end.
#pragma once
#include "storage/records/basics.h"

namespace culprit {

/// Quotes the text of one comment, and leaves out what looks like a secret.
class Quoter {
public:
  /// Remembers the words of `text` that look like secrets, so that pieces of them, which look like
  /// nothing, are left out as well. Returns whether there was one.
  bool screen(std::string_view text);
  /// Lets sentences refer to this PR.
  void allow_reference(std::optional<int> pr);

  std::string code(std::string_view text) const;
  /// `text` on one line, for a fence.
  std::string line(std::string_view text) const;
  /// A verdict's sentence. Its code spans stay code, and so becomes any word that GitHub might act
  /// on.
  std::string sentence(std::string_view text) const;

  bool is_secret(std::string_view text) const;

private:
  std::string word(std::string_view text) const;

  std::vector<std::string> secrets_, references_;
};

/// Each of these blocks ends with a blank line.
std::string fence(std::string_view language, std::string_view lines);
std::string fold(std::string_view summary, std::string_view blocks);
/// As many of the items as `bytes` allows, and how many more there are of `total`.
std::string bullets(const std::vector<std::string> &items, std::int64_t total, size_t bytes);

/// A link, unless the address could end it early or holds a secret.
std::string link(std::string_view label, const std::string &url);

/// The invisible first line by which a comment is found again on GitHub.
std::string marker(std::string_view key);

} // namespace culprit

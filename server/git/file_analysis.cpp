#include "server/git/file_analysis.h"

#include "server/git/scopes.h"
#include "server/git/source_text.h"
#include "storage/records/text.h"

#include <bitset>
#include <unordered_map>

namespace culprit {
namespace {

/// One version of the file, and the changed lines that belong to it.
struct Side {
  SourceText text;
  std::vector<int> code_lines; ///< The changed lines that are more than a comment.
  NameUses names;
  int line_count = 0;
};

/// Calls `visit(name, offset)`. In "\nfoo" the name is "foo".
template <class Visit>
void for_each_source_name(const std::string &code, std::string_view part, Visit visit) {
  for_each_name(part, [&](std::string_view name) {
    const auto offset = static_cast<size_t>(name.data() - code.data());
    visit(name.substr(offset > 0 && code[offset - 1] == '\\' ? 1 : 0), offset);
  });
}

Side read_side(const FileChange &file, std::string_view text, bool added) {
  Side side{mask_source(text, syntax_of(file.path))};
  const std::vector<std::string_view> lines = split(side.text.code, "\n");
  side.line_count = static_cast<int>(lines.size());
  for (size_t index = 0; index < file.lines.size(); ++index) {
    const DiffLine &line = file.lines[index];
    if (line.added != added || trim(lines.at(line.number - 1)).empty())
      continue;
    side.code_lines.push_back(line.number);
    for_each_source_name(side.text.code, lines[line.number - 1],
                         [&](std::string_view name, size_t offset) {
                           const bool quoted = side.text.bare[offset] == SourceText::quoted;
                           NameUse &use = side.names[std::string(name)];
                           if (!use.novel || (quoted && !use.quoted))
                             use = {.line = index, .novel = true, .quoted = quoted};
                         });
  }
  return side;
}

/// A name is not novel if `other` has it. For a name in a literal only literals count: printing a
/// member that already existed is still new output.
void strike_known_names(NameUses &names, const SourceText &other) {
  std::unordered_map<std::string_view, NameUse *> index;
  std::bitset<4096> maybe; // Spares hashing nearly all of the file's names.
  const auto sketch = [](std::string_view name) {
    return (name.size() * 961 + size_t{31} * name.front() + name.back()) % 4096;
  };
  for (auto &[name, use] : names) {
    index.emplace(name, &use);
    maybe.set(sketch(name));
  }
  if (index.empty())
    return;
  for_each_source_name(other.code, other.code, [&](std::string_view name, size_t offset) {
    const auto found = maybe[sketch(name)] ? index.find(name) : index.end();
    if (found != index.end() &&
        (!found->second->quoted || other.bare[offset] == SourceText::quoted))
      found->second->novel = false;
  });
}

/// Whether the two differ only in the layout that a C-like language ignores.
bool same_tokens(const SourceText &a, const SourceText &b) {
  const auto skip_layout = [](const SourceText &text, size_t at) {
    while (at < text.code.size() && static_cast<unsigned char>(text.bare[at]) <= ' ' &&
           text.bare[at] != SourceText::quoted)
      ++at;
    return at;
  };
  size_t i = common_start(a.code, b.code);
  for (size_t j = i;; ++i, ++j) {
    i = skip_layout(a, i);
    j = skip_layout(b, j);
    if (i == a.code.size() || j == b.code.size() || a.code[i] != b.code[j])
      return i == a.code.size() && j == b.code.size();
  }
}

} // namespace

void analyse_file(FileChange &file, std::string_view old_text, std::string_view new_text) {
  Side before = read_side(file, old_text, false);
  Side after = read_side(file, new_text, true);
  const Syntax syntax = syntax_of(file.path);
  file.line_count = after.line_count;
  if (file.status == FileStatus::Modified && !file.lines.empty() && syntax != Syntax::Plain)
    file.cosmetic = syntax == Syntax::CLike ? same_tokens(before.text, after.text)
                                            : before.code_lines.empty() && after.code_lines.empty();

  if (syntax == Syntax::CLike) {
    for (const Side *side : {&after, &before})
      if (!side->code_lines.empty())
        for (std::string &name : enclosing_names(side->text.bare, side->code_lines))
          file.functions.push_back(std::move(name));
    std::ranges::sort(file.functions);
    file.functions.erase(std::ranges::unique(file.functions).begin(), file.functions.end());
  }
  if (file.cosmetic)
    return;
  strike_known_names(after.names, before.text);
  strike_known_names(before.names, after.text);
  file.added_names = std::move(after.names);
  file.removed_names = std::move(before.names);
}

} // namespace culprit

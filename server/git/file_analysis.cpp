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
  std::vector<std::string_view> lines; ///< Of `text.code`.
  std::vector<int> code_lines;         ///< The changed lines that are more than a comment.
  NameUses names;
};

/// Calls `visit(name, offset)`. In "\nfoo" the name is "foo".
template <class Visit>
void for_each_source_name(const std::string &code, std::string_view part, Visit visit) {
  for_each_name(part, [&](std::string_view name) {
    const auto offset = static_cast<size_t>(name.data() - code.data());
    visit(name.substr(offset > 0 && code[offset - 1] == '\\' ? 1 : 0), offset);
  });
}

void read_side(Side &side, const FileChange &file, std::string_view text, bool added) {
  side.text = mask_source(text, syntax_of(file.path));
  side.lines = split(side.text.code, "\n");
  const std::vector<std::string_view> &lines = side.lines;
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
}

/// The names of the changed lines that still look novel.
class NovelNames {
public:
  void add(NameUses &names) {
    for (auto &[name, use] : names) {
      uses_.emplace(name, &use);
      maybe_.set(sketch(name));
    }
  }

  /// A name is not novel if `part` of `other` has it. For a name in a literal only literals count:
  /// printing a member that already existed is still new output.
  void strike(const SourceText &other, std::string_view part) {
    if (uses_.empty())
      return;
    for_each_source_name(other.code, part, [&](std::string_view name, size_t offset) {
      if (!maybe_[sketch(name)])
        return;
      for (auto [use, end] = uses_.equal_range(name); use != end; ++use)
        if (!use->second->quoted || other.bare[offset] == SourceText::quoted)
          use->second->novel = false;
    });
  }

private:
  static constexpr size_t sketches = 4096;
  static size_t sketch(std::string_view name) {
    return (name.size() * 961 + size_t{31} * name.front() + name.back()) % sketches;
  }

  std::unordered_multimap<std::string_view, NameUse *> uses_;
  std::bitset<sketches> maybe_; ///< Spares hashing nearly all of the file's names.
};

/// The lines that stayed are the same in both versions, so they are searched once for both sides.
void strike_known_names(Side &before, Side &after) {
  NovelNames added;
  NovelNames removed;
  NovelNames both;
  added.add(after.names);
  removed.add(before.names);
  both.add(after.names);
  both.add(before.names);
  for (const int number : before.code_lines)
    added.strike(before.text, before.lines[number - 1]);
  std::string_view rest = after.text.code;
  for (const int number : after.code_lines) {
    const std::string_view line = after.lines[number - 1];
    const auto kept = static_cast<size_t>(line.data() - rest.data());
    both.strike(after.text, rest.substr(0, kept));
    removed.strike(after.text, line);
    rest.remove_prefix(kept + line.size());
  }
  both.strike(after.text, rest);
}

/// The code that stayed within a few lines of the added ones.
std::string surroundings(const Side &after) {
  constexpr int reach = 2;
  constexpr size_t longest = 20'000;
  const auto last = static_cast<int>(after.lines.size());
  std::string text;
  for (int next = 1; const int changed : after.code_lines)
    for (next = std::max(next, changed - reach);
         next <= std::min(changed + reach, last) && text.size() < longest; ++next)
      if (!std::ranges::binary_search(after.code_lines, next))
        text.append(trim(after.lines[next - 1])).append("\n");
  return text;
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
  Side before;
  Side after;
  read_side(after, file, new_text, true);
  // Where code was only added, the old version has nothing to tell.
  const bool grew = !after.code_lines.empty() && std::ranges::all_of(file.lines, &DiffLine::added);
  if (!grew)
    read_side(before, file, old_text, false);
  const Syntax syntax = syntax_of(file.path);
  file.line_count = static_cast<int>(after.lines.size());
  if (file.status == FileStatus::Modified && !file.lines.empty() && !grew &&
      syntax != Syntax::Plain)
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
  strike_known_names(before, after);
  file.surroundings = surroundings(after);
  file.added_names = std::move(after.names);
  file.removed_names = std::move(before.names);
}

} // namespace culprit

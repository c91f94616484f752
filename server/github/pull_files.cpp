#include "server/github/pull_files.h"

#include "server/git/file_analysis.h"
#include "server/git/source_text.h"
#include "server/github/patch.h"
#include "server/triage/areas.h"
#include "server/triage/paths.h"

namespace culprit::github {
namespace {

bool is_source(const std::string &path) {
  return syntax_of(path) == Syntax::CLike && !is_test_data(path);
}

void find_functions(FileRow &row, const std::string &new_text) {
  if (std::optional<Unpatched> before = unpatch(new_text, *row.patch)) {
    row.change.lines = std::move(before->lines);
    row.change.read = true;
    analyse_file(row.change, before->old_text, new_text);
  }
}

} // namespace

bool is_area_source(const std::vector<Area> &areas, const std::string &path) {
  return is_source(path) && areas_need_functions(areas, path);
}

Changes read_pull_files(Session &session, int number, const std::vector<Area> &areas,
                        bool lenient) {
  int area_sources_left = 50;
  int other_sources_left = 10;
  Changes changes{.known = true};
  for (FileRow &row : list_files(session, number)) {
    const std::string &path = row.change.path;
    int &left = is_area_source(areas, path) ? area_sources_left : other_sources_left;
    try {
      if (!is_source(path))
        row.change.read = true;
      else if (row.patch && row.change.status != FileStatus::Modified)
        find_functions(row, added_text(*row.patch));
      else if (row.patch && left-- > 0)
        find_functions(row, get_blob(session, row.change.new_blob));
    } catch (const Error &error) {
      if (!lenient || error.is_general())
        throw;
      if (error.trouble == Trouble::Unknown) // Comments would wait for one timeout after another.
        area_sources_left = other_sources_left = 0;
    }
    if (!row.previous_path.empty())
      changes.files.push_back({.path = row.previous_path,
                               .status = FileStatus::Deleted,
                               .read = !is_source(row.previous_path)});
    changes.files.push_back(std::move(row.change));
  }
  return changes;
}

} // namespace culprit::github

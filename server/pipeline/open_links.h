// open_links.h - Adds the open PRs to a verdict's links.
//
// PRs open and close long after a failure was judged, so these links are not stored with the
// verdict. They are added whenever it is read.
#pragma once
#include "server/triage/layout.h"
#include "storage/records/incident.h"
#include "storage/records/pull.h"
#include "storage/sqlite.h"

#include <map>

namespace culprit {

/// For one snapshot of the database, in which it reads each area once.
class OpenLinks {
public:
  OpenLinks(Db &db, const std::vector<Area> &areas) : db_(db), areas_(areas) {}

  /// Links the PRs of the areas that hold the failure, or that list it for its other links.
  void add(Verdict &verdict, const Failure &failure);
  /// Whether any area has an open PR.
  bool any();

private:
  const std::vector<AreaPull> &pulls_in(const std::string &area);

  Db &db_;
  const std::vector<Area> &areas_;
  std::map<std::string, std::vector<AreaPull>> pulls_; ///< By area.
};

} // namespace culprit

// open_links.h - Adds the open PRs to a verdict's links.
//
// PRs open and close long after a failure was judged, so these links are not stored with the
// verdict. They are added whenever it is read.
#pragma once
#include "server/pipeline/views.h"
#include "server/triage/layout.h"
#include "storage/records/pull.h"

#include <map>

namespace culprit {

/// For one snapshot of the database, in which it reads each area once.
class OpenLinks {
public:
  OpenLinks(Db &db, const std::vector<Area> &areas) : db_(db), areas_(areas) {}

  /// These link the PRs of the areas that hold the failure, or that list it for its other links.
  Incident add(Incident incident);
  std::vector<Incident> add(std::vector<Incident> incidents);
  std::vector<JudgedFailure> add(std::vector<JudgedFailure> failures);

private:
  void add(Verdict &verdict, const Failure &failure);

  Db &db_;
  const std::vector<Area> &areas_;
  std::map<std::string, std::vector<AreaPull>> pulls_; ///< By area.
};

} // namespace culprit

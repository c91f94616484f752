#include "server/pipeline/remedies.h"

#include "storage/commits.h"

namespace culprit {

void Remedies::add(Verdict &verdict, const Failure & /*failure*/, Db &db,
                   const Repository * /*repository*/, const Sighting & /*seen*/) {
  if (verdict.cause == Cause::Regression)
    verdict.remedy.reverts = {find_commit(db, verdict.suspects.front().commit).value()};
}

} // namespace culprit

// remedies.h - Gathers, from git and the builders' logs, what a verdict's remedy is made from.
#pragma once
#include "server/git/repository.h"
#include "storage/records/incident.h"
#include "storage/sqlite.h"

namespace culprit {

class Remedies {
public:
  /// Completes the verdict on a failure that was `seen`. `repository` may be null.
  void add(Verdict &verdict, const Failure &failure, Db &db, const Repository *repository,
           const Sighting &seen);
};

} // namespace culprit

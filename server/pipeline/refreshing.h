// refreshing.h - Brings an incident up to date with its findings, with git and with decisions.
#pragma once
#include "server/triage/layout.h"
#include "storage/sqlite.h"

namespace culprit {

/// Also adds what changed to its timeline, and queues its survey and its comment.
void refresh_incident(Db &db, Id id, const Layout &layout);

/// Refreshes the incidents whose reverted commit has landed again.
void refresh_relanded(Db &db, const Layout &layout);

/// Takes in new decisions, and ends the mutes that are over at the wall-clock time `now`.
void refresh_decided(Db &db, Time now, const Layout &layout);

/// Queues the comment of the incident with this key, if such an incident can have one.
void queue_comment_for(Db &db, std::string_view key);

} // namespace culprit

// decisions.h - Queries on people's decisions.
#pragma once
#include "storage/records/decision.h"
#include "storage/sqlite.h"

namespace culprit {

/// Ties the decision to the incident's present findings, or to every failure if `everywhere`.
/// `clear` and `unmute` withdraw the earlier decisions that they are about. Returns the id.
Id insert_decision(Db &db, const Decision &decision, bool everywhere);

/// The decisions that stand for the incident or for one of its failures, oldest first.
std::vector<Decision> decisions_of_incident(Db &db, Id incident);
/// The confirmations, rejections and flake marks that stand for the track, oldest first.
std::vector<ScopedDecision> decisions_of_track(Db &db, std::string_view track);
/// When the newest mute of the incident, or of one merged into it, ends.
std::optional<Time> end_of_mute(Db &db, Id incident);
/// Withdraws those mutes.
void end_mutes(Db &db, Id incident);

bool has_unapplied_decisions(Db &db);
/// Queues the tracks that new or withdrawn decisions bear on. Returns their incidents.
std::vector<Id> apply_decisions(Db &db);

} // namespace culprit

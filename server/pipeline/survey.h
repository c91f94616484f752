// survey.h - The stage after recording: finds the builders that an incident spares.
#pragma once
#include "server/pipeline/case_loader.h"

namespace culprit {

/// The queued incidents, with their `passing` and `configuration` brought up to date. Saves
/// nothing.
std::vector<Incident> survey_queued_incidents(Db &db, Workbench &bench, Time now);

/// Dequeues them, and queues the comments that may have to change.
void record_surveys(Db &db, const std::vector<Incident> &incidents);

} // namespace culprit

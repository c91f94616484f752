// timeline.h - Tells what happened to an incident, from how it changed.
#pragma once
#include "storage/records/decision.h"
#include "storage/records/event.h"
#include "storage/records/incident.h"

namespace culprit {

/// `before` has no findings if the incident is new.
std::vector<Event> events_between(const Incident &before, const Incident &after, Time now);

Event event_of(const Decision &decision);

} // namespace culprit

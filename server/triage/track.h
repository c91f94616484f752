// track.h - Which failures are judged together?
//
// A track is followed across builds and builders. It is normally one signature. A race whose report
// is lost hits a different test each time, so its track is the sanitizer and the suite; and a
// machine's fault belongs to that machine, so its track includes the worker. A log that
// names nothing is told from another only by its step.
#pragma once
#include "parsers/failure.h"

namespace culprit {

/// `machine` is the build's worker, or its builder where the worker is not known.
std::string track_of(const Failure &failure, std::string_view machine, std::string_view step);

/// Whether the track is of a sanitizer's exits without a report.
bool is_silent_track(std::string_view track);

/// A failed step whose log names no test, file or target: anything could be behind it.
bool is_opaque(const Failure &failure);

/// A failure that reads like a change to the host: a missing tool, library or package, or an error
/// in a system header.
bool points_at_host(const Failure &failure);

/// A hang, a race or a bare crash, which are what most flakes are. An assertion is not.
bool may_strike_by_chance(const Failure &failure);

/// Whether every failure of the track is of the same lit test.
bool follows_one_test(const Failure &failure);

/// What failures of different tests in one build must share to be taken for one cause.
std::string symptom_of(const Failure &failure);

/// Whether the symptom is so particular that tests which share it most likely share a cause.
bool has_own_symptom(const Failure &failure);

/// The suite and the folder of the failed test.
std::string test_folder(const Failure &failure);

/// The failed test, file or target, for people; else the summary.
std::string subject_of(const Failure &failure);

} // namespace culprit

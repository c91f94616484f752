// unexplained.h - The failure of a step or a paste whose text matches no reader.
#pragma once
#include "parsers/readers/evidence.h"

namespace culprit::parsing {

struct FailedStep {
  std::string name; ///< From a report's step line or an annotation, if any.
  std::string line; ///< That step line, verbatim.
  std::int64_t line_number = 0;
  std::optional<FailureKind> activity; ///< Compile amid build output, Test amid lit's.
};

/// `tail` is the last text before the step failed, and may be empty. The failure is signed.
Failure read_unexplained_step(const FailedStep &step, Lines tail);

/// The first error that has lost its place or its stack, as when a person pastes only the message.
/// A whole log has such lines for many harmless reasons, so this is for pastes alone. It is signed.
std::optional<Failure> read_bare_error(Lines lines);

} // namespace culprit::parsing

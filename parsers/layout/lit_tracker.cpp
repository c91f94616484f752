#include "parsers/layout/lit_tracker.h"

#include <utility>

namespace culprit::parsing {
namespace {
constexpr Text stars = "********************";

bool is_section_heading(Text text) { return text.starts_with("Command Output ("); }

bool is_summary(Text text) {
  return text.starts_with("Testing Time: ") || text.starts_with("Total Discovered Tests: ");
}
} // namespace

LitLine LitTracker::read(Text text, bool cut) {
  if (place_ == Place::InOutput) {
    if (const auto role = read_output(text, cut))
      return {*role};
    place_ = Place::Outside;
  }
  return read_outside(text, cut);
}

void LitTracker::open_output(Text first) {
  place_ = Place::InOutput;
  output_ = {.in_section = is_section_heading(first),
             .after_heading = is_section_heading(first),
             .has_exit_code = first.starts_with("Exit Code: ")};
}

/// Returns nullopt for a line that shows the output to be over.
std::optional<LitRole> LitTracker::read_output(Text text, bool cut) {
  const LitRole plain = output_.nested_total ? LitRole::Nested : LitRole::Output;
  if (std::exchange(output_.echo_next, text.starts_with("<stdin>:")) || text.empty())
    return plain;
  const bool after_heading = std::exchange(output_.after_heading, is_section_heading(text));
  const bool after_dashes = std::exchange(output_.after_dashes, text == "--" && !after_heading);
  output_.in_section |= output_.after_heading;
  if (!is_upper(text.front()) && text.front() != '*' && text.front() != '-')
    return plain;

  if (text == stars && !output_.nested_total) {
    if (!output_.in_section || after_dashes)
      return std::nullopt;
    output_.may_have_ended = true;
    return plain;
  }
  // Whether the output is sure to go on, whatever this line looks like.
  const bool certain = output_.nested_total || (in_run_ && !output_.may_have_ended);
  const auto role = read_inner_structure(text, cut, certain);
  return role == LitRole::Output ? plain : role;
}

std::optional<LitRole> LitTracker::read_inner_structure(Text text, bool cut, bool certain) {
  if (const auto result = parse_lit_result(text, cut)) {
    const bool outer =
        result->total == total_ && result->index > index_ && result->total != output_.nested_total;
    return outer || !(certain || in_run_) ? std::nullopt : std::optional(LitRole::Nested);
  }
  if (const auto total = parse_lit_header(text)) {
    if (output_.may_have_ended && !certain)
      return std::nullopt;
    output_.nested_total = total;
    return LitRole::Nested;
  }
  if (parse_lit_banner(text)) {
    if (!certain)
      return std::nullopt;
    output_.nested_total = output_.nested_total.value_or(0);
    return LitRole::Nested;
  }
  if (is_summary(text) && std::exchange(output_.nested_total, std::nullopt))
    return LitRole::Nested;
  const bool second_exit_code =
      text.starts_with("Exit Code: ") && std::exchange(output_.has_exit_code, true);
  if (!certain &&
      (second_exit_code || text.starts_with("Testing Time: ") || parse_lit_list_heading(text) ||
       (output_.may_have_ended && text.starts_with("FAILED: "))))
    return std::nullopt;
  return LitRole::Output;
}

LitLine LitTracker::read_outside(Text text, bool cut) {
  if (text.empty())
    return {};
  const Place place = std::exchange(place_, Place::Outside);
  if (const auto result = parse_lit_result(text, cut)) {
    place_ = Place::AfterResult;
    failed_ = result->status.outcome == Outcome::Failed;
    index_ = result->index;
    total_ = result->total;
    summarised_ = false;
    return {LitRole::Start, result->test, result->status};
  }
  if (place == Place::InList && contains(text, " :: ")) {
    place_ = Place::InList;
    const bool whole = !cut || has_test_extension(text);
    return {LitRole::Listed, whole ? text : Text(), list_status_};
  }
  if (const auto test = parse_lit_banner(text)) {
    open_output(text);
    if (place == Place::AfterResult && failed_)
      return {LitRole::Output};
    return {LitRole::Start, *test};
  }
  const bool has_exit_code = text.starts_with("Exit Code: ");
  if (has_exit_code || (place == Place::AfterResult &&
                        starts_with_any(text, {"Script:", "Script(", "Command Output ("}))) {
    open_output(text);
    if (place == Place::AfterResult)
      return {LitRole::Output};
    return {LitRole::Start, {}, {"", text == "Exit Code: 0" ? Outcome::Passed : Outcome::Failed}};
  }
  return {read_run_line(text).value_or(LitRole::Outside)};
}

std::optional<LitRole> LitTracker::read_run_line(Text text) {
  if (const auto total = parse_lit_header(text)) {
    ++started_;
    in_run_ = true;
    summarised_ = stopped_early_ = false;
    index_ = 0;
    total_ = *total;
    return LitRole::Frame;
  }
  if (const auto status = parse_lit_list_heading(text)) {
    place_ = Place::InList;
    list_status_ = *status;
    return LitRole::Frame;
  }
  if (text.ends_with(", skipping remaining tests")) {
    // This goes to stderr, so it can land on either side of the summary.
    if (!std::exchange(stopped_early_, true) && summarised_)
      --finished_;
    return LitRole::Frame;
  }
  if (is_summary(text)) {
    if (std::exchange(summarised_, true))
      return LitRole::Frame;
    in_run_ = false;
    finished_ += stopped_early_ ? 0 : 1;
    return LitRole::Summary;
  }
  if (text == stars || (in_run_ && text.starts_with("Testing:")))
    return LitRole::Frame;
  return std::nullopt;
}

} // namespace culprit::parsing

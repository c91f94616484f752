#include "server/http/build_request.h"

#include "server/config/url.h"
#include "server/http/fields.h"
#include "server/http/pages.h"
#include "storage/logs.h"
#include "storage/records/json.h"
#include "storage/records/records_json.h"
#include "storage/records/text.h"

#include <fmt/core.h>

namespace culprit {
namespace {

constexpr size_t longest_name = 255;

/// The newest build's time is the lab's clock, so one from the future would age every incident.
std::optional<Time> read_time(const Fields &fields, const char *name, Time now) {
  constexpr Time leeway = 86'400; // For a wrong time zone.
  const std::optional<Time> time = fields.number(name, Time{1} << 62);
  if (time > now + leeway)
    fields.reject(name, fmt::format("in Unix seconds and at most a day ahead; it is {}, and the "
                                    "time is now {}",
                                    *time, now));
  return time;
}

Result read_result(const Fields &fields) {
  const std::optional<Result> result = parse_enum<Result>(fields.text("result", longest_name));
  if (!result)
    fields.reject("result", "one of " + choices<Result>());
  return *result;
}

/// Uses `log` up, so that a long one is never in memory beside all of its frames.
void move_log(Step &step, std::string_view log) {
  constexpr size_t slice = size_t{16} << 20;
  step.log_bytes = std::ssize(log);
  for (size_t at = 0; at < log.size(); at += slice) {
    Step part;
    pack_log(part, log.substr(at, slice));
    std::ranges::move(part.frames, std::back_inserter(step.frames));
    give_back_pages(log.substr(at, slice));
  }
}

std::vector<Step> read_steps(const Fields &build) {
  std::vector<Step> steps;
  for (const Json &item : build.list("steps", 1000)) {
    if (!item.is_object())
      build.reject("steps", "a list of objects");
    const Fields fields(item, fmt::format("steps[{}].", steps.size()));
    fields.refuse_misspellings({"log"});
    const std::string_view name = fields.required_text("name", longest_name);
    Step step{.name = std::string(name), .result = read_result(fields)};
    // As in Buildbot, a repeated name gets a number.
    for (int n = 1; std::ranges::find(steps, step.name, &Step::name) != steps.end(); ++n)
      step.name = fmt::format("{}_{}", name, n);
    move_log(step, fields.text("log", LogPacker::max_bytes));
    steps.push_back(std::move(step));
  }
  return steps;
}

} // namespace

Build read_build_request(Json body) {
  constexpr size_t largest_properties = size_t{64} << 10;
  const Fields fields(body);
  fields.refuse_misspellings({"worker", "branch", "url", "revision", "started_at", "finished_at",
                              "tags", "properties", "steps"});
  const Time now = std::time(nullptr);
  const std::optional<Time> finished_at = read_time(fields, "finished_at", now);
  Build build{.builder = std::string(fields.required_text("builder", longest_name)),
              .number = fields.required_number("number", Id{1} << 53),
              .worker = std::string(fields.text("worker", longest_name)),
              .branch = std::string(fields.text("branch", longest_name)),
              .url = std::string(fields.text("url", 1000)),
              .revision = std::string(trim(fields.text("revision", longest_name))),
              .result = read_result(fields),
              .started_at = read_time(fields, "started_at", now),
              .finished_at = finished_at.value_or(0)};
  if (!finished_at)
    fields.reject("finished_at", "given");
  if (body.at("number") != build.number)
    fields.reject("number", "a whole number");
  if (std::ranges::any_of(build.builder, [](unsigned char c) { return c < ' ' || c == 0x7F; }))
    fields.reject("builder", "free of control characters");
  if (!build.url.empty() && !is_web_url(build.url))
    fields.reject("url", "an http or https address");
  for (const Json &tag : fields.list("tags", 100)) {
    if (!tag.is_string() || tag.get_ref<const std::string &>().size() > longest_name)
      fields.reject("tags", "a list of short strings");
    build.tags.push_back(tag.get<std::string>());
  }
  set_properties(build, fields.object("properties"));
  if (build.properties.size() > largest_properties)
    fields.reject("properties", "at most 64 KiB");
  build.steps = read_steps(fields);
  return build;
}

} // namespace culprit

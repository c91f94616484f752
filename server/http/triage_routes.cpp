// The route for one-shot triage.
#include "server/http/fields.h"
#include "server/http/routes.h"
#include "server/pipeline/one_shot_remedies.h"
#include "storage/logs.h"
#include "storage/records/json.h"
#include "storage/records/text.h"

namespace culprit {
namespace {

/// Git's richer spellings, such as ":/text", can search all of history, and anyone may call this.
std::string read_revision(const Fields &fields, const char *name) {
  const std::string_view revision = trim(fields.required_text(name, 200));
  if (!std::ranges::all_of(revision,
                           [](char c) { return is_name_char(c) || has("./-^~", {&c, 1}); }))
    fields.reject(name, "a hash or a branch name, perhaps followed by ^ or ~N");
  return std::string(revision);
}

RangeRequest read_range(const Fields &fields) {
  const auto given = [&](const char *name) { return !fields.text(name, 200).empty(); };
  if (given("commit") == (given("good") || given("bad")))
    throw HttpError(400, "give either 'commit', or 'good' and 'bad'");
  if (given("commit"))
    return {std::nullopt, read_revision(fields, "commit")};
  return {read_revision(fields, "good"), read_revision(fields, "bad")};
}

} // namespace

Response post_triage(const Call &call) {
  constexpr Position longest_range = 1000;
  constexpr size_t most_pairs = 50'000; // Each failure is weighed against each commit.
  const Json body = call.json_body();
  const Fields fields(body);
  const std::string_view log = fields.required_text("log", LogPacker::max_bytes);
  const RangeRequest range = read_range(fields);
  const Repository repository = open_repository(call, 409);
  const PipelineOptions &options = call.service.pipeline.options();
  try {
    const size_t commits = load_range(repository, range, longest_range).commits.size();
    ParsedLog parsed = parse_posted_log(call, log, most_pairs / std::max<size_t>(commits, 1));
    Triage triage = triage_log(std::move(parsed), repository, range, options.layout, longest_range);
    add_remedies(triage, read_build_setup(log), repository, options.repo, range.bad);
    return json_response(triage);
  } catch (const GitError &error) {
    throw HttpError(400, error.what());
  }
}

} // namespace culprit

#include "server/buildbot/client.h"

#include "server/buildbot/stdio_filter.h"
#include "server/config/url.h"
#include "storage/logs.h"
#include "storage/records/json.h"
#include "storage/records/records_json.h"
#include "storage/records/untrusted_json.h"

#include <fmt/core.h>

namespace culprit {
namespace {

/// Every reply is {"PLURAL": [...], "meta": {...}}. Returns `read` of each item.
template <class Read> auto read_list(const std::string &body, const char *plural, Read read) {
  try {
    const Json reply = parse_untrusted(body);
    std::vector<decltype(read(reply))> items;
    for (const Json &item : reply.at(plural).get_ref<const Json::array_t &>())
      items.push_back(read(item));
    return items;
  } catch (const JsonError &) {
    throw FetchError(body.starts_with('{')
                         ? "the reply is cut short or garbled"
                         : "the reply is not JSON, so this may not be a Buildbot's address");
  } catch (const Json::exception &) {
    throw FetchError(fmt::format("the reply is not a Buildbot's list of {}", plural));
  }
}

/// A step that never finished has no result.
Result result_of(const Json &item) {
  const auto code = item.at("results").get<std::optional<size_t>>();
  return code && *code < names(Result{}).size() ? static_cast<Result>(*code) : Result::Cancelled;
}

/// Buildbot gives each property as [value, source].
Json property_values(const Json &build) {
  Json values = Json::object();
  for (const auto &[name, pair] : build.at("properties").get_ref<const Json::object_t &>())
    values[name] = pair.at(0);
  return values;
}

struct RemoteLog {
  Id id = 0;
  std::string name, type;
  std::int64_t lines = 0;
};

/// The "FAIL:" logs of a lit step stop at 20 and repeat stdio, so stdio is the one to read.
const RemoteLog *main_log(const std::vector<RemoteLog> &logs) {
  auto log = std::ranges::find(logs, "stdio", &RemoteLog::name);
  if (log == logs.end())
    log = std::ranges::find_if(logs, [](const RemoteLog &other) { return other.type != "h"; });
  return log == logs.end() || log->type == "d" ? nullptr : &*log;
}

} // namespace

BuildbotClient::BuildbotClient(std::string base_url, Fetch fetch, PageSizes sizes)
    : base_url_(std::move(base_url)), public_url_(without_credentials(base_url_)),
      fetch_(std::move(fetch)), sizes_(sizes) {}

const Builder &BuildbotClient::builder(Id id) {
  constexpr size_t builders_per_page = 1000;
  for (size_t offset = 0; !builders_.contains(id); offset += builders_per_page) {
    const auto page =
        read_list(fetch_(fmt::format("{}/api/v2/builders?order=builderid&limit={}&offset={}",
                                     base_url_, builders_per_page, offset)),
                  "builders", [](const Json &item) {
                    return std::pair(item.at("builderid").get<Id>(),
                                     Builder{item.at("name"), item.at("tags")});
                  });
    builders_.insert(page.begin(), page.end());
    // Buildbot deletes no builder, and a build under a made-up name would be stored twice.
    if (page.size() < builders_per_page && !builders_.contains(id))
      throw FetchError(fmt::format("its list of builders lacks the id {}", id));
  }
  return builders_[id];
}

void BuildbotClient::finished_builds(Time since,
                                     const std::function<void(const std::vector<Build> &)> &visit) {
  // Each page starts at the last one's final second. A growing offset would have the master sort
  // and skip all the earlier pages again.
  for (std::int64_t offset = 0;;) {
    const std::vector<Build> page = read_builds(
        fmt::format("builds?complete_at__ge={}&order=complete_at&order=buildid&limit={}&offset={}",
                    since, sizes_.builds, offset));
    if (page.empty())
      return;
    if (page.front().finished_at < since || !std::ranges::is_sorted(page, {}, &Build::finished_at))
      throw FetchError("the list of builds is not the one that was asked for");
    visit(page);
    if (std::ssize(page) < sizes_.builds) // `meta.total` is only the length of the page.
      return;
    const Time last = page.back().finished_at;
    offset = (last == since ? offset : 0) + std::ranges::count(page, last, &Build::finished_at);
    since = last;
  }
}

std::vector<Build> BuildbotClient::builds_up_to(std::string_view builder, std::int64_t number,
                                                int limit) {
  return read_builds(
      fmt::format("builders/{}/builds?complete=true&number__le={}&order=-number&limit={}",
                  encode_segment(builder), number, limit));
}

std::vector<Build> BuildbotClient::read_builds(const std::string &query) {
  const std::string body = fetch_(fmt::format("{}/api/v2/"
                                              "{}&property=got_revision&property=revision&property="
                                              "branch&property=scheduler&property=workername",
                                              base_url_, query));
  return read_list(body, "builds", [&](const Json &item) {
    const Id builder_id = item.at("builderid");
    const Builder &owner = builder(builder_id);
    const Json properties = property_values(item);
    Build build{.builder = owner.name,
                .number = item.at("number"),
                .worker = text_or_empty(properties, "workername"),
                .branch = text_or_empty(properties, "branch"),
                .revision = text_or_empty(properties, "revision"),
                .result = result_of(item),
                .started_at = item.at("started_at").get<std::optional<Time>>(),
                .finished_at = item.at("complete_at"),
                .tags = owner.tags,
                .remote_id = item.at("buildid").get<Id>()};
    build.url = fmt::format("{}/#/builders/{}/builds/{}", public_url_, builder_id, build.number);
    set_properties(build, properties);
    return build;
  });
}

std::vector<Step> BuildbotClient::steps(Id remote_build) {
  return read_list(
      fetch_(fmt::format("{}/api/v2/builds/{}/steps?order=number&limit=1000", base_url_,
                         remote_build)),
      "steps", [](const Json &item) {
        return Step{.id = item.at("stepid"), .name = item.at("name"), .result = result_of(item)};
      });
}

void BuildbotClient::read_log(Step &step) {
  Step read = step;
  LogPacker packer(read);
  stream_log(step.id, [&](std::string_view text) {
    packer.append(text);
    return !read.truncated;
  });
  packer.finish();
  step = std::move(read);
}

void BuildbotClient::stream_log(Id step, const std::function<bool(std::string_view)> &sink) {
  const std::vector<RemoteLog> logs = read_list(
      fetch_(fmt::format("{}/api/v2/steps/{}/logs?limit=1000", base_url_, step)), "logs",
      [](const Json &item) {
        return RemoteLog{item.at("logid"), item.at("name"), item.at("type"), item.at("num_lines")};
      });
  const RemoteLog *log = main_log(logs);
  if (!log)
    return;
  // `raw` ignores paging, and the master would build the whole log in its memory.
  StdioFilter stdio;
  for (std::int64_t line = 0; line < log->lines; line += sizes_.log_lines) {
    const std::vector<std::string> chunks = read_list(
        fetch_(fmt::format("{}/api/v2/logs/{}/contents?offset={}&limit={}", base_url_, log->id,
                           line, sizes_.log_lines)),
        "logchunks", [](const Json &item) { return item.at("content").get<std::string>(); });
    // A failure in the missing part would seem to begin with the next build.
    if (chunks.empty() || std::ranges::count(chunks.front(), '\n') <
                              std::min<std::int64_t>(sizes_.log_lines, log->lines - line))
      throw FetchError("a log has fewer lines than its entry says");
    if (!sink(log->type == "s" ? stdio.filter(chunks.front()) : chunks.front()))
      return;
  }
}

} // namespace culprit

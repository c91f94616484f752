// call.h - What a handler is given, and the pieces that handlers share.
#pragma once
#include "server/buildbot/poller.h"
#include "server/http/message.h"
#include "server/pipeline/log_lines.h"

#include <nlohmann/json_fwd.hpp>

namespace culprit {

class Clone;
namespace github {
class Bot;
}

/// The running daemon, as far as the API needs it.
struct Service {
  Store &store;
  Pipeline &pipeline;
  Poller *poller = nullptr;
  std::string token; ///< Empty refuses all writes.
  std::string repo_url;
  bool sample = false;
  github::Bot *bot = nullptr;
  Clone *clone = nullptr; ///< The daemon's own, if it keeps one.
  mutable LineIndexes line_indexes;
};

struct Call {
  const Service &service;
  std::map<std::string, std::string> parameters; ///< From the path and the query, decoded.
  std::string_view body;

  std::optional<std::string> text(const std::string &name) const;
  /// Throws HttpError unless the parameter is absent or a whole number from `least` to `most`.
  std::optional<std::int64_t> number(const std::string &name, std::int64_t least = 0,
                                     std::int64_t most = no_end) const;
  std::optional<bool> flag(const std::string &name) const;
  /// The parameters `q`, `recent` and `days`, which several routes take.
  std::optional<std::string> search() const;
  std::string required_search() const;
  std::optional<int> recent() const;
  std::optional<int> days() const;
  /// The size of a page.
  int limit() const;
  /// Throws HttpError unless the body is a JSON object. It uses `body` up, so that a large one is
  /// never in memory twice.
  nlohmann::json json_body() const;
};

/// Keeps fewer failures than the command line does, since anyone may post a log.
ParsedLog parse_posted_log(const Call &call, std::string_view log, size_t most_failures = SIZE_MAX);
/// Throws HttpError, with the given status, if the daemon has none.
Repository open_repository(const Call &call, int status_without);
/// Throws HttpError if there is none of that name.
const Area &find_area(const Call &call, const std::string &name);
/// These throw HttpError if what the path names is not there.
Build build_in_path(Db &db, const Call &call);
Builder builder_in_path(Db &db, const Call &call);
/// The one that it was merged into, if it was.
Incident current_incident(Db &db, const Call &call);

Response json_response(const nlohmann::json &body, int status = 200);

/// {items, next}. `items` was loaded with more than `limit`, to tell whether more follow;
/// `cursor_of` gives the cursor that comes after the item at an index.
Response page_response(nlohmann::json items, int limit,
                       const std::function<std::string(size_t)> &cursor_of);

/// The names that an enumeration has, for an error message.
template <NamedEnum E> std::string choices() {
  std::string all;
  for (const std::string_view name : names(E{}))
    all.append(all.empty() ? "" : ", ").append(name);
  return all;
}

} // namespace culprit

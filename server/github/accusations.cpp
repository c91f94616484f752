#include "server/github/accusations.h"

#include "parsers/log_parser.h"
#include "server/github/stored_time.h"
#include "server/pipeline/clearing.h"
#include "storage/posts.h"
#include "storage/records/text.h"

namespace culprit::github {
namespace {

constexpr std::string_view cursor_setting = "accusations read up to";

/// The comment has the form of a pasted report, which the parser knows.
std::optional<Accusation> read_accusation(const RemoteComment &comment) {
  const std::optional<Report> report = parse_log(comment.body).report;
  if (!report || report->builder.empty() || comment.issue == 0)
    return std::nullopt;
  const auto number =
      parsing::leading_number<std::int64_t>(parsing::after(report->url, "/builds/"));
  if (!number)
    return std::nullopt;
  return Accusation{comment.id, comment.issue, report->builder, *number, comment.updated_at};
}

} // namespace

void ignore_earlier_accusations(Db &db) { save_time(db, cursor_setting, std::time(nullptr)); }

AccusationWatch::AccusationWatch(Store &store, Session &session, const GitHubConfig &config,
                                 const CommentOptions &options)
    : store_(store), session_(session), config_(config), options_(options),
      poll_(config.retry_seconds) {
  since_ = newest_ = std::max<Time>(std::time(nullptr) - seconds_per_day,
                                    load_time(store, cursor_setting).value_or(0));
}

bool AccusationWatch::step() {
  return poll_.attempt([&] { return poll_page(); });
}

double AccusationWatch::poll_page() {
  constexpr Time overlap = 120;
  constexpr Time revised_for = 3 * seconds_per_day;
  const Listing<RemoteComment> page = list_comments_since(session_, since_, next_);
  std::vector<Accusation> found;
  for (const RemoteComment &comment : page.rows) {
    newest_ = std::max(newest_, comment.updated_at);
    if (lowercase(comment.author) == lowercase(options_.policy.reply_to))
      if (std::optional<Accusation> accusation = read_accusation(comment))
        found.push_back(std::move(*accusation));
  }
  next_ = page.next;
  if (next_.empty())
    since_ = std::max(since_, newest_ - overlap);
  if (!page.rows.empty())
    store_.write([&](Db &db) {
      for (const Accusation &accusation : found)
        insert_accusation(db, accusation);
      save_time(db, cursor_setting, since_);
    });
  if (!next_.empty())
    return 0;
  const Time oldest = std::time(nullptr) - revised_for;
  for (const int pr : store_.read([&](Db &db) { return pulls_accused_since(db, oldest); }))
    record_clearance(store_, pr, options_);
  return config_.poll_seconds;
}

} // namespace culprit::github

#include "server/github/api.h"

#include "server/config/url.h"
#include "server/github/base64.h"
#include "storage/records/json.h"
#include "storage/records/text.h"

#include <fmt/core.h>

namespace culprit::github {
namespace {

constexpr size_t longest_text = 500;

[[noreturn]] void reject(std::string_view why) {
  throw Error(Trouble::Unknown, fmt::format("GitHub's reply makes no sense: {}", why));
}

Time time_of(const Json &row, const char *key) {
  const std::optional<Time> time = parse_iso_time(row.at(key));
  if (!time)
    reject(fmt::format("'{}' is no time", key));
  return *time;
}

/// A deleted account's is null.
std::string author_of(const Json &row) {
  return shorten(text_or_empty(row.value("user", Json()), "login"), longest_text);
}

std::string page_of(const Json &row) {
  const std::string url = text_or_empty(row, "html_url");
  return is_web_url(url) ? url : "";
}

PullRow read_pull(const Json &row) {
  return {.pull = {.number = row.at("number"),
                   .title = shorten(text_or_empty(row, "title"), longest_text),
                   .author = author_of(row),
                   .url = page_of(row),
                   .base = row.at("base").at("ref"),
                   .head = row.at("head").at("sha"),
                   .draft = row.value("draft", false),
                   .updated_at = time_of(row, "updated_at")},
          .open = row.at("state") == "open",
          .merged = !text_or_empty(row, "merged_at").empty(),
          .locked = row.value("locked", false),
          .merge_commit = row.value("merge_commit_sha", Json()).get<std::optional<std::string>>()};
}

FileRow read_file(const Json &row) {
  const std::string status = row.at("status");
  FileRow file{.change = {.path = row.at("filename"), .new_blob = text_or_empty(row, "sha")},
               .patch = row.value("patch", Json()).get<std::optional<std::string>>()};
  if (status == "added" || status == "removed")
    file.change.status = status == "added" ? FileStatus::Added : FileStatus::Deleted;
  if (status == "renamed")
    file.previous_path = text_or_empty(row, "previous_filename");
  return file;
}

RemoteComment read_comment(const Json &row) {
  const std::string issue = text_or_empty(row, "issue_url");
  return {.id = row.at("id"),
          .url = page_of(row),
          .body = text_or_empty(row, "body"),
          .author = author_of(row),
          .issue = parsing::leading_number(parsing::last_part(issue, "/")).value_or(0),
          .updated_at = time_of(row, "updated_at")};
}

template <class Read> auto read_reply(const std::string &body, Read read) {
  try {
    return read(parse_reply(body));
  } catch (const Json::exception &error) {
    reject(error.what());
  }
}

template <class Row> Listing<Row> read_page(const Page &page, Row (*read_row)(const Json &)) {
  return read_reply(page.body, [&](const Json &rows) {
    if (!rows.is_array())
      reject("it is no list");
    Listing<Row> listing{.next = page.next};
    for (const Json &row : rows)
      listing.rows.push_back(read_row(row));
    return listing;
  });
}

template <class Row>
std::vector<Row> read_all(Session &session, std::string_view path, Row (*read_row)(const Json &)) {
  constexpr int most_pages = 100;
  std::vector<Row> rows;
  std::string url = session.in_repo(path) + "?per_page=100";
  for (int pages = 0; !url.empty(); ++pages) {
    if (pages == most_pages)
      reject("the list does not end");
    Listing<Row> listing = read_page(session.get(url), read_row);
    std::ranges::move(listing.rows, std::back_inserter(rows));
    url = listing.next;
  }
  return rows;
}

std::string merged_commit(const Json &event) {
  return text_or_empty(event, "event") == "merged" ? text_or_empty(event, "commit_id") : "";
}

std::string comments_path(const Thread &thread) {
  return thread.pr ? fmt::format("issues/{}/comments", *thread.pr)
                   : fmt::format("commits/{}/comments", thread.commit);
}

} // namespace

Listing<PullRow> list_updated_pulls(Session &session, const std::string &next) {
  const char *first = "pulls?state=all&sort=updated&direction=desc&per_page=100";
  return read_page(next.empty() ? session.poll(session.in_repo(first)) : session.get(next),
                   read_pull);
}

Listing<PullRow> list_open_pulls(Session &session, const std::string &next) {
  const char *first = "pulls?state=open&sort=created&direction=desc&per_page=100";
  return read_page(session.get(next.empty() ? session.in_repo(first) : next), read_pull);
}

PullRow get_pull(Session &session, int number) {
  return read_reply(session.get(session.in_repo(fmt::format("pulls/{}", number))).body, read_pull);
}

std::vector<FileRow> list_files(Session &session, int number) {
  return read_all(session, fmt::format("pulls/{}/files", number), read_file);
}

std::string get_blob(Session &session, const std::string &sha) {
  const Page page = session.get(session.in_repo("git/blobs/" + encode_segment(sha)));
  return read_reply(page.body, [](const Json &blob) {
    std::optional<std::string> bytes = decode_base64(text_or_empty(blob, "content"));
    if (blob.at("encoding") != "base64" || !bytes)
      reject("the file is not in Base64");
    return std::move(*bytes);
  });
}

std::vector<PullRow> pulls_with_commit(Session &session, const std::string &sha) {
  return read_all(session, fmt::format("commits/{}/pulls", sha), read_pull);
}

bool was_merged_as(Session &session, int number, const std::string &sha) {
  try {
    return contains(read_all(session, fmt::format("issues/{}/events", number), merged_commit), sha);
  } catch (const Error &error) {
    if (error.trouble == Trouble::Missing) // A title can cite a number that is nothing's.
      return false;
    throw;
  }
}

Listing<RemoteComment> list_comments_since(Session &session, Time since, const std::string &next) {
  const std::string first = session.in_repo(fmt::format(
      "issues/comments?sort=updated&direction=asc&since={}&per_page=100", iso_time(since)));
  return read_page(next.empty() ? session.poll(first) : session.get(next), read_comment);
}

std::vector<RemoteComment> list_comments(Session &session, const Thread &thread) {
  return read_all(session, comments_path(thread), read_comment);
}

RemoteComment create_comment(Session &session, const Thread &thread, const std::string &body) {
  return read_reply(
      session.write("POST", session.in_repo(comments_path(thread)), dump({{"body", body}})),
      read_comment);
}

void edit_comment(Session &session, const Thread &thread, Id id, const std::string &body) {
  const std::string path = fmt::format("{}comments/{}", thread.pr ? "issues/" : "", id);
  read_reply(session.write("PATCH", session.in_repo(path), dump({{"body", body}})), read_comment);
}

} // namespace culprit::github

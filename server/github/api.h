// api.h - The few parts of GitHub's REST API that are used, as plain values. All throw Error.
#pragma once
#include "server/github/session.h"
#include "storage/records/changes.h"
#include "storage/records/pull.h"

namespace culprit::github {

template <class Row> struct Listing {
  std::vector<Row> rows;
  std::string next; ///< Pass it back for the next page; empty on the last.
};

struct PullRow {
  OpenPull pull;
  bool open = false, merged = false, locked = false;
  /// Nothing if GitHub does not say, as its newer API versions do not.
  std::optional<std::string> merge_commit;
};

struct FileRow {
  FileChange change;                ///< Its path, status and new blob.
  std::string previous_path;        ///< Of a renamed file.
  std::optional<std::string> patch; ///< Nothing for a large or binary file.
};

struct RemoteComment {
  Id id = 0;
  std::string url, body, author;
  int issue = 0; ///< The PR or issue that it is on; 0 on a commit.
  Time updated_at = 0;
};

/// Where comments go: on a PR, or else on the commit.
struct Thread {
  std::optional<int> pr;
  std::string commit;
};

/// PRs in any state, the most recently updated first. `next` is empty for the first page.
Listing<PullRow> list_updated_pulls(Session &session, const std::string &next);
Listing<PullRow> list_open_pulls(Session &session, const std::string &next);
PullRow get_pull(Session &session, int number);
std::vector<FileRow> list_files(Session &session, int number);
std::string get_blob(Session &session, const std::string &sha);

std::vector<PullRow> pulls_with_commit(Session &session, const std::string &sha);
/// Whether the PR's events say that it was merged as this commit.
bool was_merged_as(Session &session, int number, const std::string &sha);

/// The comments on all PRs and issues that were made or edited at `since` or later, oldest first.
Listing<RemoteComment> list_comments_since(Session &session, Time since, const std::string &next);
std::vector<RemoteComment> list_comments(Session &session, const Thread &thread);
RemoteComment create_comment(Session &session, const Thread &thread, const std::string &body);
void edit_comment(Session &session, const Thread &thread, Id id, const std::string &body);

} // namespace culprit::github

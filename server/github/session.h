// session.h - Authenticated requests with JSON replies: tokens, pages and ETags.
#pragma once
#include "server/github/channel.h"
#include "server/github/credentials.h"

namespace culprit::github {

struct Page {
  std::string body;
  std::string next; ///< The address of the next page; empty on the last.
};

class Session {
public:
  Session(const GitHubConfig &config, Credentials credentials, const std::stop_token &stop);

  /// `path` within the configured repository, as an address.
  std::string in_repo(std::string_view path) const;

  /// All of these throw Error.
  Page get(const std::string &url);
  /// A GET that costs no quota while the reply stays the same. For the first page of a list that is
  /// read again and again. The last reply is kept for each address, up to its query.
  Page poll(const std::string &url);
  std::string write(const std::string &method, const std::string &url, std::string body);
  /// The name under which our comments appear.
  const std::string &login();

  Channel &channel() { return channel_; }

private:
  HttpReply send(const HttpRequest &request);
  const std::string &bearer();
  void renew_app_token();
  /// Holds all requests for a while, since none can succeed.
  [[noreturn]] void give_up(const std::exception &error);

  struct Cached {
    std::string url, etag;
    Page page;
  };

  const GitHubConfig &config_;
  Credentials credentials_;
  Channel channel_;
  std::string app_token_, login_;
  Instant app_token_until_ = 0;
  int refusals_in_a_row_ = 0;
  std::map<std::string, Cached> polled_;
};

/// Parses a reply. Throws Error if it is no JSON.
nlohmann::json parse_reply(std::string_view body);

} // namespace culprit::github

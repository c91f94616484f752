#include "server/config/config.h"
#include "server/config/url.h"

#include <gmock/gmock.h>

namespace culprit {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Config, AddsToTheDefaultsAndReplacesAreasByName) {
  const Config config = parse_config("repo = 'llvm.git'\npoll_seconds = 30\n"
                                     "[[areas.mir-serialization.rules]]\npaths = ['x/*']\n"
                                     "[[areas.extra.rules]]\npaths = ['y/*']\n",
                                     "/etc/culprit/a.toml");
  EXPECT_EQ(config.repo, "/etc/culprit/llvm.git");
  EXPECT_EQ(config.poll_seconds, 30);
  EXPECT_EQ(config.backfill_days, 2);
  ASSERT_EQ(config.layout.areas.size(), 3U);
  EXPECT_EQ(config.layout.areas[2].rules.size(), 1U);
}

TEST(Config, NamesTheLineAtFault) {
  const std::pair<const char *, const char *> cases[] = {
      {"\nrepos = 'x'", "a.toml:2: unknown key 'repos'"},
      {"Poll-Seconds = 1", "the nearest is 'poll_seconds'"},
      {"[retension]", "a.toml:1: unknown key 'retension'; the nearest is 'retention'"},
      {"[github]\ntoken = 'x'", "the nearest is 'token_file'"},
      {"[retention]\ndays = 1", "a.toml:2: unknown key 'days'; the nearest is 'log_days'"},
      {"[bisect.runners.a]\n\nparalel = 2",
       "a.toml:3: unknown key 'paralel'; the nearest is 'parallel'"},
      {"[[areas.a.rules]]\npath = []", "a.toml:2: unknown key 'path'; the nearest is 'paths'"},
      {"rules = [\n{ patern = 'x' }]", "a.toml:2: unknown key 'patern'; the nearest is 'pattern'"},
      {"projects.a.need = []", "a.toml:1: unknown key 'need'; the nearest is 'needs'"},
      {"[comments]\nlisten = 'x'", "'listen' must come before the first [table]"},
      {"\nbuildbot = 'lab.example.org'", "a.toml:2: this must be an address"},
      {"data = '~/culprit'", "a.toml:1: '~' stands for nothing"},
      {"data = ''", "a.toml:1: 'data' must name a folder"},
      {"repo = 'a'\n[clone]\nurl = 'b'", "a.toml:1: give either 'repo'"},
      {"[clone]\nbranch = '--upload-pack=x'", "a.toml:2: expected a branch's name"},
      {"[clone]\nbranch = 'a:b'", "a.toml:2: expected a branch's name"},
      {"[retention]\nlog_days = 0", "a.toml:2: expected a number from"},
      {"poll_seconds = 'often'", "a.toml:1: expected a number"},
      {"poll_seconds = nan", "a.toml:1: expected a number from"},
      {"[[areas.a.rules]]\nfunctions = ['f']", "a.toml:1: an area's rule needs 'paths'"},
      {"\n[[rules]]\nname = 'board'\nkind = 'infra'\npattern = '('", "a.toml:2: rule 'board'"},
      {"\n\nlisten = ", "a.toml:3: "},
      {"[github]\nrepo = 'llvm-project'", "a.toml:1: 'repo' must have the form"},
      {"[github]\nrepo = 'a/..'", "a.toml:1: 'repo' must have the form"},
      {"[github]\ntoken = 'x'", "a.toml:2: unknown key 'token'"},
      {"[github]\napi_url = 'http://example.org'", "must start with https://"},
      {"[github]\napi_url = 'https://u:p@example.org'", "must hold no user or password"},
      {"[github]\nwrite_seconds = 0", "'write_seconds' must be at least 1"},
      {"[github]\nprivate_key_file = 'k'", "need 'app_id'"},
      {"[github]\napp_id = 1\ntoken_file = 't'", "either 'token_file' or 'app_id'"},
      {"[comments]\npost = true", "a.toml:1: 'post' and 'reply_to' need 'repo'"},
      {"[comments]\nhourly_cap = 1.5", "a.toml:2: expected a whole number from 1 to"},
      {"[comments]\non = 'issue'", "a.toml:2: expected \"pull\" or \"commit\""},
      {"[comments]\nareas = ['mir']", "no area has that name"},
  };
  for (const auto &row : cases)
    EXPECT_THAT([&] { parse_config(row.first, "a.toml"); },
                ThrowsMessage<std::runtime_error>(HasSubstr(row.second)));
}

TEST(Config, TakesTheCredentialsOutOfARemote) {
  const auto remote = [](const std::string &url) {
    return parse_config("[clone]\nurl = '" + url + "'", "/etc/a.toml").clone;
  };
  const CloneConfig web = remote("https://me:p%40ss@example.org/a.git");
  EXPECT_EQ(web.url, "https://example.org/a.git");
  EXPECT_EQ(web.user + " " + web.password, "me p@ss");
  for (const char *url : {"git@example.org:a.git", "ssh://git@example.org/a.git", "file:///a.git"})
    EXPECT_EQ(remote(url).url, url);
  EXPECT_EQ(remote("mirror.git").url, "/etc/mirror.git");
  for (const char *url : {"https://me:hunter2#@example.org/a", "https://me:1/hunter2@example.org/a",
                          "https://me:hunter2%0A@example.org/a", "http://me:hunter2@example.org/a",
                          "ssh://me:hunter2@example.org/a", "me:hunter2@example.org/a",
                          "https://example.org/a?token=hunter2"})
    EXPECT_THAT([&] { remote(url); },
                ThrowsMessage<std::runtime_error>(
                    testing::AllOf(HasSubstr("a.toml:2: "), testing::Not(HasSubstr("hunter2")))))
        << url;
}

TEST(Config, NeitherContactsGitHubNorPostsUnlessTold) {
  EXPECT_EQ(default_config().github.repo, "");
  const Config config = parse_config("github.repo = 'o/r'\ncomments.silent_tags = []", "a.toml");
  EXPECT_FALSE(config.comments.post);
  EXPECT_THAT(config.comments.silent_tags, testing::ElementsAre("silent"));
}

TEST(Url, HasAnOriginOfSchemeHostAndPort) {
  const char *base = "https://api.example.org/v3";
  EXPECT_TRUE(is_same_origin("https://api.example.org/repositories/7?page=2", base));
  for (const char *other :
       {"http://api.example.org/v3", "https://api.example.org:8443/v3",
        "https://api.example.org.example.com/", "https://api.example.org@example.com/", "/v3"})
    EXPECT_FALSE(is_same_origin(other, base)) << other;
}

TEST(Url, IsTakenAsPeoplePasteIt) {
  EXPECT_EQ(base_url("https://lab.example.org/buildbot/#/builders/1", "url"),
            "https://lab.example.org/buildbot");
  EXPECT_EQ(without_credentials("https://user:secret@lab.example.org"), "https://lab.example.org");
  for (const char *bad : {"lab.example.org", "file:///etc", "javascript:alert(1)", "http://"})
    EXPECT_THROW(base_url(bad, "url"), std::runtime_error) << bad;
}

} // namespace
} // namespace culprit

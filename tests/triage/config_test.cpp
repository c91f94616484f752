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
      {"poll_seconds = 'often'", "a.toml:1: expected a number"},
      {"poll_seconds = nan", "a.toml:1: expected a number from"},
      {"[[areas.a.rules]]\nfunctions = ['f']", "a.toml:1: an area's rule needs 'paths'"},
      {"\n[[rules]]\nname = 'board'\nkind = 'infra'\npattern = '('", "a.toml:2: rule 'board'"},
      {"\n\nlisten = ", "a.toml:3: "},
  };
  for (const auto &row : cases)
    EXPECT_THAT([&] { parse_config(row.first, "a.toml"); },
                ThrowsMessage<std::runtime_error>(HasSubstr(row.second)));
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

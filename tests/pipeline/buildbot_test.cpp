// The client and the poller, against replies recorded from LLVM's fork of Buildbot. The scenarios
// in tests/e2e run them against a live one.
#include "server/buildbot/poller.h"
#include "server/buildbot/stdio_filter.h"
#include "server/triage/placement.h"
#include "storage/builds.h"
#include "storage/logs.h"
#include "storage/records/json.h"
#include "storage/records/text.h"
#include "tests/pipeline/lab.h"
#include "tests/support/corpus.h"

namespace culprit {
namespace {

using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

std::string replaced(std::string text, const std::string &from, const std::string &to) {
  EXPECT_THAT(text, HasSubstr(from));
  return text.replace(text.find(from), from.size(), to);
}

class Recorded : public CorpusTest {
protected:
  static constexpr Time now = 1'798'880'100;

  static std::string reply(const std::string &name) { return read_corpus("buildbot-api/" + name); }

  /// The first entry whose key is part of the URL answers; `overrides_` come before the recordings.
  std::string fetch(const std::string &url) {
    requests_.push_back(url);
    if (std::ssize(requests_) == failing_request_ || (!broken_.empty() && has(url, broken_)))
      throw FetchError("it answered with HTTP status 502");
    for (const auto &[part, body] : overrides_)
      if (has(url, part))
        return body;
    for (const auto &[part, name] :
         {std::pair("/builders?", "builders.json"),
          {"&offset=0&property", "builds-page-1.json"},
          {"=1798880040&order=complete_at&order=buildid&limit=4&offset=2&", "builds-page-2.json"},
          {"/steps?", "steps.json"},
          {"/logs?", "logs.json"},
          {"/contents?", "stdio.contents.json"}})
      if (has(url, part))
        return reply(name);
    ADD_FAILURE() << "unexpected request " << url;
    throw FetchError("404");
  }

  BuildbotClient client(int log_lines = 1000) {
    return {"http://user:secret@lab.example.org",
            [this](const std::string &url) { return fetch(url); },
            {.builds = 4, .log_lines = log_lines}};
  }

  Build only_build(const std::string &body) {
    overrides_["/builds?"] = body;
    Build found;
    client().finished_builds(0, [&](const std::vector<Build> &page) { found = page.at(0); });
    return found;
  }

  /// A daemon without a repository.
  struct Daemon {
    Daemon(const std::filesystem::path &folder, BuildbotClient client)
        : store(folder), poller(std::move(client), store, pipeline, {.backfill = 1000}) {}
    Store store;
    Pipeline pipeline{store, {.polled = true}};
    Poller poller;

    Build build(std::string_view builder, int number) {
      return store.read(
          [&](Db &db) { return load_build(db, find_build(db, builder, number).value()); });
    }
    std::string log(std::string_view builder, int number) {
      std::string text;
      for (const Step &step : build(builder, number).steps)
        store.read([&](Db &db) { read_log(db, step.id, [&](std::string_view s) { text += s; }); });
      return text;
    }
  };

  TemporaryFolder folder_;
  std::vector<std::string> requests_;
  std::map<std::string, std::string> overrides_;
  std::string broken_;
  int failing_request_ = 0;
};

TEST_F(Recorded, PagesUntilAPageIsShortWhateverMetaTotalSays) {
  Daemon daemon(folder_.path(), client());
  daemon.poller.poll(now);
  EXPECT_EQ(daemon.store.read(count_builds), 6);
  EXPECT_THAT(requests_[0],
              HasSubstr("builds?complete_at__ge=1798879100&order=complete_at&order=buildid"));
  EXPECT_THAT(requests_, Each(HasSubstr("limit=")));
  for (const char *trap : {"/changes", "/properties", "/raw", "builders/", "buildid__"})
    EXPECT_THAT(requests_, Each(Not(HasSubstr(trap))));
  EXPECT_THAT(daemon.build("slow", 1).tags, Contains("silent"));
}

TEST_F(Recorded, ReadsOnlyWhatFailedAndOnlyOnce) {
  Daemon daemon(folder_.path(), client());
  daemon.poller.poll(now);
  EXPECT_THAT(requests_, Not(Contains(HasSubstr("builds/1/steps")))); // A green build.
  EXPECT_THAT(requests_, Not(Contains(HasSubstr("steps/10/logs"))));  // A green step.
  requests_.clear();
  daemon.poller.poll(now);
  EXPECT_THAT(requests_, ElementsAre(HasSubstr("/builds?complete_at__ge=1798879748&"),
                                     HasSubstr("/builds?complete_at__ge=1798880040&")));
}

TEST_F(Recorded, ReadsTheConfigureStepBeforeAFailureButDoesNotWaitForIt) {
  overrides_["/steps?"] = R"({"steps": [{"stepid": 1, "name": "cmake stage 1", "results": 0},
                                        {"stepid": 2, "name": "check", "results": 2},
                                        {"stepid": 3, "name": "cmake stage 2", "results": 0}]})";
  Daemon daemon(folder_.path(), client());
  daemon.poller.poll(now);
  EXPECT_GT(daemon.build("fast", 2).steps.at(0).log_bytes, 0);
  EXPECT_THAT(requests_, Not(Contains(HasSubstr("steps/3/logs"))));

  broken_ = "steps/1/logs";
  const TemporaryFolder folder;
  Daemon other(folder.path(), client());
  other.poller.poll(now);
  EXPECT_THAT(other.log("fast", 2), HasSubstr("FAIL"));
}

TEST_F(Recorded, StoresTheOutputWithoutStreamMarksOrTheEnvironment) {
  Daemon daemon(folder_.path(), client());
  daemon.poller.poll(now);
  std::string raw = reply("stdio.raw.txt");
  const size_t start = raw.find(" environment:");
  EXPECT_EQ(daemon.log("fast", 2), raw.erase(start, raw.find(" using PTY") - start) + "\n");
}

TEST_F(Recorded, LosesNothingWhicheverRequestFails) {
  Daemon(folder_.path(), client()).poller.poll(now);
  const auto total = std::ssize(requests_);
  for (failing_request_ = 1; failing_request_ <= total; ++failing_request_) {
    requests_.clear();
    const TemporaryFolder folder;
    try {
      Daemon(folder.path(), client()).poller.poll(now);
    } catch (const FetchError &error) {
      EXPECT_THAT(error.what(), HasSubstr("502"));
    }
    Daemon restarted(folder.path(), client());
    restarted.poller.poll(now + seconds_per_day);
    restarted.poller.serve_log_requests(now);
    restarted.pipeline.drain();
    EXPECT_EQ(restarted.store.read(count_builds), 6);
    EXPECT_EQ(restarted.pipeline.status().backlog.set_aside.size(), 0U);
    EXPECT_THAT(requests_, Not(Contains(HasSubstr("complete_at__ge=17989"))));
    for (const char *builder : {"slow", "fast"})
      for (const int number : {2, 3})
        EXPECT_THAT(restarted.log(builder, number), HasSubstr("FAIL: demo :: two.ll"))
            << failing_request_;
  }
}

TEST_F(Recorded, OneUnreadableBuildHoldsUpNoOtherAndIsTriedLessAndLess) {
  broken_ = "builds/3/steps";
  Daemon daemon(folder_.path(), client());
  daemon.poller.poll(now);
  EXPECT_THAT(daemon.log("slow", 3), HasSubstr("FAIL"));
  requests_.clear();
  for (Time later = now; later < now + 100; ++later)
    daemon.poller.serve_log_requests(later);
  EXPECT_EQ(requests_.size(), 6U);
  broken_.clear();
  daemon.poller.serve_log_requests(now + 200);
  EXPECT_THAT(daemon.log("slow", 2), HasSubstr("FAIL"));
}

TEST_F(Recorded, ReadsABuildsFieldsAndKeepsCredentialsOutOfItsUrl) {
  const Build build = only_build(reply("build.json"));
  EXPECT_EQ(build.builder, "fast");
  EXPECT_EQ(build.worker, "worker1");
  EXPECT_EQ(build.branch, "main");
  EXPECT_EQ(build.remote_id, 4);
  EXPECT_EQ(build.url, "http://lab.example.org/#/builders/3/builds/2");
}

TEST_F(Recorded, GotRevisionMayBeMissingAnObjectOrAnotherRepositorys) {
  const std::string ours = "3f3f7512dde07eb1e0801c7dd627fb48077fd3e1";
  const std::string theirs(40, 'a');
  const WatchedBranch branch{"main", [&](const std::string &hash) {
                               return hash == ours ? std::optional(Commit{ours}) : std::nullopt;
                             }};
  const auto placed = [&](const std::string &body) {
    Build build = only_build(body);
    place(build, branch);
    return build;
  };
  const auto with = [&](const std::string &value) {
    return placed(replaced(reply("build.json"), '"' + ours + '"', value));
  };
  EXPECT_EQ(with('"' + theirs + '"').commit, ours);
  EXPECT_THAT(with('"' + theirs + '"').outside, HasSubstr(theirs));
  EXPECT_EQ(with(R"({"": ")" + ours + R"(", "suite": ")" + theirs + "\"}").commit, ours);
  EXPECT_EQ(with("null").commit, ours);
  EXPECT_EQ(placed(reply("builds-retry.json")).placement, Placement::NoRevision);
}

TEST_F(Recorded, TakesStdioRatherThanTheFailLogsAndPagesIt) {
  overrides_["/logs?"] = reply("logs-lit.json");
  std::string lines;
  for (int line = 0; line < 50; ++line)
    lines += "oline\\n";
  overrides_["/contents?"] = R"({"logchunks": [{"content": ")" + lines + "\"}]}";
  Step step{.id = 51};
  client(50).read_log(step);
  EXPECT_THAT(requests_,
              ElementsAre(HasSubstr("steps/51/logs"), HasSubstr("logs/33/contents?offset=0&"),
                          HasSubstr("logs/33/contents?offset=50&"),
                          HasSubstr("logs/33/contents?offset=100&")));
}

TEST_F(Recorded, ADeletedLogIsNoLog) {
  overrides_["/logs?"] = replaced(reply("logs.json"), R"("type": "s")", R"("type": "d")");
  Step step{.id = 12};
  client().read_log(step);
  EXPECT_EQ(step.log_bytes, 0);
  EXPECT_EQ(requests_.size(), 1U);
}

TEST_F(Recorded, AReplyThatIsNoListIsAnError) {
  for (const std::string &body : {std::string("<html>Sign in</html>"), reply("error-404.json"),
                                  reply("build.json").substr(0, 200), std::string(100'000, '[')})
    EXPECT_THROW(only_build(body), FetchError);
}

TEST_F(Recorded, ATimeInTheFutureDoesNotMoveTheCursorThere) {
  overrides_["/builds?"] = replaced(reply("build.json"), "1798880040", "1898880040");
  Daemon daemon(folder_.path(), client());
  daemon.poller.poll(now);
  daemon.poller.poll(now);
  EXPECT_THAT(requests_.back(), HasSubstr("/builds?complete_at__ge=1798879800&"));
}

TEST_F(Recorded, PagesThroughASecondThatHoldsMoreBuildsThanAPage) {
  const std::vector<Time> times = {1, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 3, 3, 4, 4, 4};
  Json one = Json::parse(reply("build.json"))["builds"][0];
  const Fetch master = [&](const std::string &url) {
    if (has(url, "/builders?"))
      return reply("builders.json");
    const auto value = [&](const std::string &name) {
      return std::stoll(url.substr(url.find(name) + name.size()));
    };
    Json page = Json::array();
    for (auto time = std::ranges::lower_bound(times, value("__ge=")) + value("offset=");
         time < times.end() && page.size() < 4; ++time) {
      one["complete_at"] = *time;
      one["number"] = time - times.begin();
      page.push_back(one);
    }
    return Json{{"builds", page}}.dump();
  };
  std::int64_t next = 0;
  BuildbotClient("http://lab.example.org", master, {.builds = 4})
      .finished_builds(0, [&](const std::vector<Build> &page) {
        for (const Build &build : page)
          EXPECT_EQ(build.number, next++);
      });
  EXPECT_EQ(next, std::ssize(times));
}

TEST(StdioFilter, DropsAnEnvironmentThatSpansPages) {
  StdioFilter stdio;
  EXPECT_EQ(stdio.filter("hninja\nh environment:\nh  TOKEN=a\n"), "ninja\n");
  EXPECT_EQ(stdio.filter("hsecond line of it\nh using PTY: False\nohello\ne\n"),
            " using PTY: False\nhello\n\n");
}

TEST(Backoff, DoublesToAMinuteUnlessTheServerAsksForMore) {
  using namespace std::chrono_literals;
  EXPECT_EQ(backoff(1, 0s), 2s);
  EXPECT_EQ(backoff(3, 0s), 8s);
  EXPECT_EQ(backoff(5000, 0s), 60s);
  EXPECT_EQ(backoff(1, 120s), 120s);
}

} // namespace
} // namespace culprit

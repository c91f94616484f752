// The Buildbot runner against scripted replies, for what a real master seldom does on demand.
#include "server/bisect/run/buildbot_runner.h"
#include "server/demo/temporary_folder.h"

#include <gmock/gmock.h>

namespace culprit {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Forcing : public testing::Test {
protected:
  Probe advance(Probe probe, Time now = 0, std::vector<Probe> others = {}) {
    return runner_.advance({std::move(probe), bisection_, std::move(others)}, now);
  }
  void set_request(bool complete, const std::string &builds) {
    replies_["buildrequests/8"] = {200,
                                   {},
                                   std::string(R"({"buildrequests":[{"complete":)") +
                                       (complete ? "true" : "false") + "}]}"};
    replies_["buildrequests/8/builds"] = {200, {}, R"({"builds":[)" + builds + "]}"};
  }
  HttpReply answer(const HttpRequest &request) {
    const std::string path =
        request.url.substr(0, request.url.find('?')).substr(std::string_view("/api/v2/").size());
    if (request.method == "GET")
      return replies_.contains(path) ? replies_[path] : HttpReply{404, {}, R"({"error":"no"})"};
    posted_.push_back(path + " " + request.body);
    return post_reply_;
  }

  std::map<std::string, HttpReply> replies_ = {
      {"builders", {200, {}, R"({"builders":[{"name":"p","builderid":3}]})"}},
      {"forceschedulers/s", {200, {}, R"({"forceschedulers":[{"builder_names":["p"]}]})"}},
      {"buildrequests", {200, {}, R"({"buildrequests":[]})"}}};
  HttpReply post_reply_ = {200, {}, R"({"id":1,"jsonrpc":"2.0","result":[5,{"3":8}]})"};
  std::vector<std::string> posted_;
  const Probe planned_{.id = 1, .commit = "abc", .builder = "p"};
  const Probe waiting_{
      .id = 1, .commit = "abc", .state = ProbeState::Waiting, .builder = "p", .request = 8};
  Bisection bisection_;
  TemporaryFolder folder_;
  Store store_{folder_.path()};
  BuildbotRunner runner_{{.builder = "p", .scheduler = "s", .timeout_minutes = 1},
                         {"", [this](const HttpRequest &request) { return answer(request); }, ""},
                         store_,
                         "main",
                         {}};
};

TEST_F(Forcing, NamesOneBuilderAndCleansAcrossBuildFiles) {
  bisection_.crosses_build_files = true;
  EXPECT_EQ(advance(planned_), waiting_);
  EXPECT_THAT(
      posted_,
      ElementsAre(HasSubstr(
          R"({"branch":"main","builderid":3,"clean_obj":true,"reason":"Narrow down blamelist","revision":"abc"})")));
}

TEST_F(Forcing, DoesNotCollapseAWaitingRequest) {
  EXPECT_EQ(advance(planned_, 0, {waiting_}), planned_);
  EXPECT_THAT(posted_, IsEmpty());
}

TEST_F(Forcing, TellsARefusalFromAnOutage) {
  post_reply_ = {400, {}, R"({"error":{"code":-32602,"message":{"reason":"no such choice"}}})"};
  EXPECT_THAT([&] { advance(planned_); },
              testing::ThrowsMessage<RunnerRefusal>(HasSubstr("no such choice")));
  post_reply_ = {502, {}, "<html>"};
  EXPECT_THROW(advance(planned_), FetchError);
  replies_["forceschedulers/s"] = {404, {}, "<html>"};
  EXPECT_THROW(advance(planned_), FetchError);
  replies_.erase("forceschedulers/s");
  EXPECT_THROW(advance(planned_), RunnerRefusal);
}

TEST_F(Forcing, ARequestWithoutAResultIsLost) {
  EXPECT_EQ(advance(waiting_).state, ProbeState::Lost) << "forgotten";
  set_request(true, "");
  EXPECT_EQ(advance(waiting_).state, ProbeState::Lost) << "collapsed";
  set_request(false, R"({"buildid":9,"number":2,"complete":true,"results":5})");
  EXPECT_EQ(advance(waiting_).state, ProbeState::Waiting) << "to be retried";
  set_request(true, R"({"buildid":10,"number":3,"complete":true,"results":2})");
  EXPECT_EQ(advance(waiting_).state, ProbeState::Built);
  EXPECT_EQ(advance(waiting_).number, 3);
}

TEST_F(Forcing, ALateRequestThatMayNotBeCancelledIsStoppedOnceItStarts) {
  set_request(false, "");
  post_reply_ = {403, {}, "{}"};
  Probe probe = advance(waiting_, 61);
  EXPECT_EQ(probe.state, ProbeState::Cancelling);
  set_request(false, R"({"buildid":9,"number":2,"complete":false,"results":null})");
  post_reply_ = {200, {}, R"({"result":null})"};
  probe = advance(probe, 62);
  EXPECT_THAT(posted_, ElementsAre(testing::StartsWith("buildrequests/8 "),
                                   testing::StartsWith("builds/9 ")));
  set_request(true, R"({"buildid":9,"number":2,"complete":true,"results":6})");
  EXPECT_EQ(advance(probe, 63).state, ProbeState::Lost);
}

} // namespace
} // namespace culprit

#include "server/http/client_name.h"
#include "server/http/fair_queue.h"
#include "server/http/quota.h"
#include "server/http/rate_limit.h"

#include <gtest/gtest.h>

namespace culprit {
namespace {

using limits::Clock;
using limits::seconds;

struct Holder final : Quota::Holder {
  Holder(Quota &from, std::string who, int second = 0)
      : quota(from), name(std::move(who)), active(seconds(second)) {}
  const std::string &client() const override { return name; }
  Clock::time_point last_active() const override { return active; }
  bool can_yield() const override { return !busy; }
  void yield(const Quota &) override {
    yielded = true;
    quota.release(*this);
  }

  Quota &quota;
  std::string name;
  Clock::time_point active;
  bool busy = false, yielded = false;
};

TEST(Quota, TakesFromTheClientThatHoldsMost) {
  Quota quota(10);
  Holder large(quota, "a"), small(quota, "a"), modest(quota, "b"), more(quota, "a");
  ASSERT_TRUE(quota.hold(large, 5) && quota.hold(small, 2) && quota.hold(modest, 3));
  EXPECT_FALSE(quota.hold(more, 1));
  Holder newcomer(quota, "c");
  EXPECT_TRUE(quota.hold(newcomer, 4));
  EXPECT_TRUE(large.yielded);
  EXPECT_FALSE(small.yielded || modest.yielded);
  EXPECT_FALSE(quota.hold(newcomer, 6)) << "it would hold the most itself";
  EXPECT_TRUE(quota.hold(more, 5)) << "a refused share is gone";
}

TEST(Quota, HasRoomForOneThatIsLargerThanItself) {
  Quota quota(10);
  Holder first(quota, "a"), second(quota, "b");
  EXPECT_TRUE(quota.hold(first, 99));
  EXPECT_FALSE(quota.hold(second, 99));
}

TEST(Quota, DropsTheIdlestThatIsNotBusy) {
  Quota quota(4, Quota::Greediest::LosesItsIdlest);
  Holder other(quota, "b", 0), busy(quota, "a", 1), idle(quota, "a", 2), active(quota, "a", 3),
      next(quota, "a", 4);
  busy.busy = true;
  for (Holder *holder : {&other, &busy, &idle, &active, &next})
    EXPECT_TRUE(quota.hold(*holder, 1));
  EXPECT_TRUE(idle.yielded);
  EXPECT_EQ(quota.holders().size(), 4);
}

TEST(FairQueue, ServesClientsInTurn) {
  FairQueue queue(1);
  std::string served;
  std::map<char, FairQueue::Ticket> tickets;
  for (const char job : std::string("abcdXY"))
    tickets[job] = queue.join(job < 'a' ? "late" : "early", 1, [&served, job] { served += job; });
  tickets.erase('c');
  while (!tickets.empty())
    ASSERT_EQ(tickets.erase(served.back()), 1);
  EXPECT_EQ(served, "aXbYd");
}

TEST(FairQueue, LetsNoSmallRequestOvertakeALargeOne) {
  FairQueue queue(10);
  std::string served;
  FairQueue::Ticket first = queue.join("a", 4, [&] { served += "1"; });
  FairQueue::Ticket large = queue.join("a", 99, [&] { served += "2"; });
  const FairQueue::Ticket small = queue.join("a", 1, [&] { served += "3"; });
  EXPECT_EQ(served, "1");
  first.reset();
  EXPECT_EQ(served, "12");
  large.reset();
  EXPECT_EQ(served, "123");
}

TEST(RateLimit, AllowsABurstAndThenItsRate) {
  RateLimit limit(5, 2);
  const auto allowed = [&](const char *client, int second) {
    int count = 0;
    for (int i = 0; i < 20; ++i)
      count += limit.allows(client, Clock::time_point(seconds(second))) ? 1 : 0;
    return count;
  };
  EXPECT_EQ(allowed("a", 0), 5);
  EXPECT_EQ(allowed("b", 0), 5);
  EXPECT_EQ(allowed("a", 1), 2);
  EXPECT_EQ(allowed("a", 1000), 5);
}

TEST(ClientName, BelievesOnlyAProxyOnLoopback) {
  const struct {
    const char *peer, *forwarded_for, *client;
  } cases[] = {
      {"192.0.2.1", "192.0.2.9", "192.0.2.1"},
      {"127.0.0.1", "", "127.0.0.1"},
      {"127.0.0.1", "192.0.2.9", "192.0.2.9"},
      {"::1", "192.0.2.7, 192.0.2.9", "192.0.2.9"},
      {"::ffff:127.0.0.1", "::ffff:192.0.2.9", "192.0.2.9"},
      {"127.0.0.1", "unknown", "127.0.0.1"},
      {"2001:db8:1:2:3:4:5:6", "192.0.2.9", "2001:db8:1:2::"},
  };
  for (const auto &c : cases)
    EXPECT_EQ(client_name(boost::asio::ip::make_address(c.peer), c.forwarded_for), c.client);
}

} // namespace
} // namespace culprit

// quota.h - A fixed supply of something, which no client can keep from the others.
//
// A cap for each client would either throttle an office behind one address or let a few clients
// take everything. So anyone may use what is free, and once it runs out, the client that holds the
// most has to give some back.
#pragma once
#include "server/http/limits.h"

#include <map>
#include <string>
#include <vector>

namespace culprit {

class Quota {
public:
  class Holder {
  public:
    virtual const std::string &client() const = 0;
    virtual limits::Clock::time_point last_active() const = 0;
    virtual bool can_yield() const = 0;
    /// Must release its share of `quota`.
    virtual void yield(const Quota &quota) = 0;

  protected:
    ~Holder() = default;
  };

  /// What becomes of a claim by the client that already holds the most.
  enum class Greediest { IsRefused, LosesItsIdlest };

  explicit Quota(size_t supply, Greediest greediest = Greediest::IsRefused)
      : supply_(supply), greediest_(greediest) {}

  /// Sets the share of `holder`. If there is no room, it returns false and the share is gone. An
  /// amount beyond the supply takes all of it.
  bool hold(Holder &holder, size_t amount);
  void release(Holder &holder);
  /// Makes the holder that is first in line yield, if there is one.
  void shed();
  std::vector<Holder *> holders() const;

private:
  Holder *next_to_yield(const Holder *claimant) const;

  size_t supply_, used_ = 0;
  Greediest greediest_;
  std::map<Holder *, size_t> shares_;
};

} // namespace culprit

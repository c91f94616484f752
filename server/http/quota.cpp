#include "server/http/quota.h"

#include <algorithm>
#include <string_view>
#include <tuple>
#include <unordered_map>

namespace culprit {

bool Quota::hold(Holder &holder, size_t amount) {
  amount = std::min(amount, supply_);
  size_t &share = shares_[&holder];
  used_ = used_ - share + amount;
  share = amount;
  while (used_ > supply_) {
    Holder *other = next_to_yield(&holder);
    if (!other) {
      release(holder);
      return false;
    }
    other->yield(*this);
  }
  return true;
}

void Quota::release(Holder &holder) {
  if (const auto share = shares_.extract(&holder))
    used_ -= share.mapped();
}

void Quota::shed() {
  if (Holder *holder = next_to_yield(nullptr))
    holder->yield(*this);
}

std::vector<Quota::Holder *> Quota::holders() const {
  std::vector<Holder *> all;
  all.reserve(shares_.size());
  for (const auto &[holder, share] : shares_)
    all.push_back(holder);
  return all;
}

Quota::Holder *Quota::next_to_yield(const Holder *claimant) const {
  std::unordered_map<std::string_view, size_t> totals;
  for (const auto &[holder, share] : shares_)
    totals[holder->client()] += share;
  const size_t spared =
      claimant && greediest_ == Greediest::IsRefused ? totals[claimant->client()] : 0;
  Holder *next = nullptr;
  std::tuple<size_t, size_t, limits::Clock::duration> highest;
  for (const auto &[holder, share] : shares_) {
    const size_t total = totals[holder->client()];
    const std::tuple rank(total, share, -holder->last_active().time_since_epoch());
    if (holder != claimant && total > spared && holder->can_yield() && rank > highest) {
      next = holder;
      highest = rank;
    }
  }
  return next;
}

} // namespace culprit

#include "server/http/fair_queue.h"

#include <algorithm>
#include <utility>

namespace culprit {

FairQueue::Ticket FairQueue::join(const std::string &client, size_t amount,
                                  std::function<void()> granted) {
  std::uint64_t round = round_;
  for (const std::list<Entry> *entries : {&served_, &waiting_})
    for (const Entry &other : *entries)
      if (other.client == client)
        round = std::max(round, other.round + 1);
  const auto entry = waiting_.insert(
      std::ranges::find_if(waiting_, [&](const Entry &other) { return other.round > round; }),
      {client, std::min(amount, supply_), round, std::move(granted)});
  advance();
  return {&*entry, [this, entry](void *) {
            if (entry->granted) {
              waiting_.erase(entry);
            } else {
              used_ -= entry->amount;
              served_.erase(entry);
            }
            advance();
          }};
}

void FairQueue::advance() {
  while (!waiting_.empty() && used_ + waiting_.front().amount <= supply_) {
    served_.splice(served_.end(), waiting_, waiting_.begin());
    Entry &entry = served_.back();
    used_ += entry.amount;
    round_ = entry.round;
    std::exchange(entry.granted, nullptr)();
  }
}

} // namespace culprit

#include "server/triage/races.h"

#include "server/triage/track.h"
#include "storage/records/text.h"

#include <set>

namespace culprit {

bool is_flaky_race(const Finding &finding) {
  return finding.cause == Cause::Flaky && has(finding.symptom, "ThreadSanitizer");
}

std::string race_key(const Finding &race, const std::vector<Finding> &known) {
  std::set<std::string> reported;
  for (const Finding &other : known)
    if (!is_silent_track(other.track))
      reported.insert(other.key);
  const bool silent = is_silent_track(race.track);
  if (silent && reported.size() == 1)
    return *reported.begin();
  for (const Finding &other : known)
    if (silent ? other.track == race.track : other.symptom == race.symptom || reported.empty())
      return other.key;
  return race.key;
}

} // namespace culprit

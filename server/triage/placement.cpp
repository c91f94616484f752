#include "server/triage/placement.h"

#include <re2/re2.h>

namespace culprit {
namespace {

bool is_of_branch(const Build &build, const WatchedBranch &branch) {
  constexpr std::string_view prefix = "refs/heads/";
  std::string_view name = build.branch;
  name.remove_prefix(name.starts_with(prefix) ? prefix.size() : 0);
  if (!branch.find)
    return name.empty() || name == "main" || name == "master";
  return name.empty() || branch.name.empty() || name == branch.name;
}

bool is_hash(const std::string &text) {
  return text.size() >= shortest_hash &&
         text.find_first_not_of("0123456789abcdefABCDEF") == std::string::npos;
}

/// Each Git step overwrites `got_revision`, so it may be the test suite's or the builder scripts'.
std::optional<Commit> find_built_commit(const Build &build, const WatchedBranch &branch) {
  for (const std::string &checkout : build.checkouts)
    if (std::optional<Commit> commit = branch.find(checkout))
      return commit;
  return branch.find(build.revision);
}

/// The revisions of other repositories, from `got_revision` and from properties named like it.
std::string outside_revisions(const Build &build, const WatchedBranch &branch) {
  static const RE2 revision(R"re("[\w.-]+[_-](?i:revision|rev|commit)":\[?"([0-9a-f]{7,64})")re",
                            RE2::Latin1);
  std::vector<std::string> hashes = build.checkouts;
  re2::StringPiece unread(build.properties);
  for (std::string hash; RE2::FindAndConsume(&unread, revision, &hash);)
    add_once(hashes, hash);
  std::string all;
  for (const std::string &hash : hashes)
    all += branch.find(hash) ? "" : hash + " ";
  return all;
}

} // namespace

void place(Build &build, const WatchedBranch &branch) {
  if (build.placement == Placement::Probe)
    return;
  build.position.reset();
  build.commit.clear();
  build.outside.clear();
  if (!is_of_branch(build, branch)) {
    build.placement = Placement::OtherBranch;
  } else if (!branch.find) {
    build.placement = Placement::Placed;
    build.position = build.finished_at;
  } else if (const std::optional<Commit> commit = find_built_commit(build, branch)) {
    build.placement = Placement::Placed;
    build.position = commit->position;
    build.commit = commit->sha;
    build.outside = outside_revisions(build, branch);
  } else {
    const bool named = is_hash(build.revision) || std::ranges::any_of(build.checkouts, is_hash);
    build.placement = named ? Placement::Waiting : Placement::NoRevision;
  }
}

std::string explain(Placement placement) {
  switch (placement) {
  case Placement::Waiting:
    return "The build's revision is not on the branch that the clone's HEAD names. It will be "
           "triaged once that branch holds it.";
  case Placement::OtherBranch:
    return "The build is of another branch than the watched one.";
  case Placement::NoRevision:
    return "The build does not give the hash of the commit that it tested.";
  case Placement::Probe:
    return "The build is a probe, which counts only for the bisection that asked for it.";
  case Placement::Queued:
  case Placement::Placed:
    break;
  }
  return "It is still being triaged.";
}

} // namespace culprit

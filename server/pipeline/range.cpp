#include "server/pipeline/range.h"

#include "storage/records/text.h"

#include <fmt/core.h>

namespace culprit {
namespace {

constexpr Position ranked_in_doubt = 20;

std::string too_shallow(std::string_view what) {
  return fmt::format("The clone is shallow and lacks {}, so the range is not known. Deepen it with "
                     "`git fetch --unshallow`.",
                     what);
}

/// Nothing if a deeper clone might have it: a hash, or an ancestor of a commit that is there.
std::optional<std::string> resolve_unless_cut_off(const Repository &repository,
                                                  const std::string &revision) {
  try {
    return repository.resolve(revision);
  } catch (const MissingRevision &) {
    if (!repository.is_shallow())
      throw;
    const std::string base = revision.substr(0, revision.find_first_of("~^"));
    if (base.size() < shortest_hash || base.find_first_not_of("0123456789abcdef") != parsing::npos)
      repository.resolve(base); // Throws for a misspelt name.
    return std::nullopt;
  }
}

/// A commit and its first parents, newest first, up to but without the one that was looked for.
struct Walk {
  std::vector<std::string> shas;
  bool arrived = false;
};

Walk walk(const Repository &repository, const std::string &from, const std::string &stop,
          Position longest) {
  Walk walked;
  std::optional<std::string> sha = from;
  for (; sha && sha != stop && std::ssize(walked.shas) < longest;
       sha = repository.first_parent(*sha))
    walked.shas.push_back(*sha);
  walked.arrived = sha == stop;
  return walked;
}

std::string why_apart(const Repository &repository, const RangeRequest &request, const Walk &walked,
                      Position longest) {
  const std::string &oldest = walked.shas.back();
  const bool ended = !repository.first_parent(oldest);
  if (ended && !repository.is_root(oldest))
    return too_shallow("the history before " + code_span(short_sha(oldest)));
  return fmt::format(
      "{} is not among the {}first-parent ancestors of {}, so the range is not known. "
      "A force push may have rewritten the branch, or the two are on different "
      "branches{}.",
      code_span(request.good.value_or("")), ended ? "" : fmt::format("nearest {} ", longest),
      code_span(request.bad), ended ? "" : " or too far apart");
}

} // namespace

Range load_range(const Repository &repository, const RangeRequest &request, Position longest) {
  const std::optional<std::string> bad = resolve_unless_cut_off(repository, request.bad);
  std::optional<std::string> good;
  if (request.good)
    good = resolve_unless_cut_off(repository, *request.good);
  if (!bad)
    return {.doubt = too_shallow(code_span(request.bad))};
  if (good == bad)
    throw GitError("the good and the bad revision are the same commit, so the range is empty");

  if (!request.good) {
    good = repository.first_parent(*bad);
    return {good.value_or(""),
            {repository.commit(*bad)},
            good || repository.is_root(*bad) ? "" : too_shallow("the commit's parent")};
  }
  Walk walked = walk(repository, *bad, good.value_or(""), good ? longest : ranked_in_doubt);
  Range range;
  if (!good)
    range.doubt = too_shallow(code_span(*request.good));
  else if (walked.arrived)
    range.good = *good;
  else if (walk(repository, *good, *bad, longest).arrived)
    throw GitError(fmt::format("'{}' is not among the first-parent ancestors of '{}', but comes "
                               "after it; the good revision must be the older one",
                               *request.good, request.bad));
  else
    range.doubt = why_apart(repository, request, walked, longest);
  if (!range.doubt.empty() && std::ssize(walked.shas) > ranked_in_doubt)
    walked.shas.resize(ranked_in_doubt);

  std::ranges::reverse(walked.shas);
  for (const std::string &sha : walked.shas) {
    range.commits.push_back(repository.commit(sha));
    range.commits.back().position = std::ssize(range.commits) - 1;
  }
  return range;
}

} // namespace culprit

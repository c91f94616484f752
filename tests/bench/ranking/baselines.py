"""Simple rankers to compare with. Each returns the range's hashes, likeliest first."""

import collections
import math
import re
import subprocess


def read_range(case):
    """{hash: (message and diff, paths)}, newest first."""
    command = ["git", "-C", case["clone"], "log", "--first-parent", "-p", "-U0", "--no-renames"]
    output = subprocess.run(
        [*command, "--format=%x00%H%n%B", f"{case['good']}..{case['bad']}"],
        capture_output=True,
        check=True,
    ).stdout.decode(errors="replace")
    parts = re.split(r"(?m)^\x00([0-9a-f]{40})$", output)
    return {
        sha: (text, re.findall(r"(?m)^diff --git a/(\S+)", text))
        for sha, text in zip(parts[1::2], parts[2::2])
    }


def by_score(scores):
    """Ties go by hash, as in the product, so that no position leaks in."""
    return sorted(scores, key=lambda sha: (-scores[sha], sha))


def newest_first(_log, commits):
    return list(commits)


def paths_in_the_log(log, commits):
    return by_score(
        {sha: sum(p.split("/")[-1] in log for p in paths) for sha, (_, paths) in commits.items()}
    )


def terms(text):
    names = re.findall(r"[A-Za-z]\w+", text)
    words = re.findall(r"[A-Z]+(?![a-z])\d*|[A-Za-z][a-z]+\d*", text)
    return collections.Counter(term.lower() for term in names + words)


def bm25(log, commits, k1=1.2, b=0.75):
    documents = {sha: terms(text) for sha, (text, _) in commits.items()}
    sizes = {sha: document.total() for sha, document in documents.items()}
    usual = sum(sizes.values()) / len(sizes)
    scores = dict.fromkeys(commits, 0)
    for term in terms(log):
        counts = {sha: document[term] for sha, document in documents.items() if term in document}
        rarity = math.log(1 + (len(commits) - len(counts) + 0.5) / (len(counts) + 0.5))
        for sha, count in counts.items():
            scores[sha] += rarity * count / (count + k1 * (1 - b + b * sizes[sha] / usual))
    return by_score(scores)


BASELINES = {"BM25": bm25, "paths in the log": paths_in_the_log, "newest first": newest_first}

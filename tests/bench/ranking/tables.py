"""Reads and rewrites the two fitted tables of the product."""

import collections
import re
import textwrap
from pathlib import Path

TRIAGE = Path(__file__).resolve().parents[3] / "server" / "triage"
ROW = re.compile(r'(Signal \w+\{"(\w+)", )([\d.e-]+)(, ([\d.e-]+),)')


def read_estimates():
    return {row[2]: float(row[5]) for row in ROW.finditer((TRIAGE / "signals.h").read_text())}


def write_factors(factors):
    def rewrite(row):
        return f"{row[1]}{float(f'{factors[row[2]]:.3g}'):g}{row[4]}"

    path = TRIAGE / "signals.h"
    path.write_text(ROW.sub(rewrite, path.read_text()))


def write_common_words(commits):
    """`commits` holds each commit's stems. No label goes into this table."""
    least = 0.01
    by_share = collections.defaultdict(list)
    for stem, count in collections.Counter(stem for stems in commits for stem in stems).items():
        if count >= least * len(commits):
            by_share[round(float(f"{1000 * count / len(commits):.1g}"))].append(stem)
    lines = [
        f"{share} {line}"
        for share in sorted(by_share, reverse=True)
        for line in textwrap.wrap(" ".join(sorted(by_share[share])), 95)
    ]
    (TRIAGE / "common_words.inc").write_text(
        "// Of 1,000 of LLVM's commits, how many have each stem. Written by `./run bench ranking --fit`.\n"
        + "\n".join(['R"(', *lines, ')"\n'])
    )

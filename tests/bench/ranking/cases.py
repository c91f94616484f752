"""The labelled breaks, and the product's answers about them."""

import hashlib
import json
import subprocess
from pathlib import Path


def load_cases(path, clones):
    """Each case gains `clone`, the repository at CLONES/OWNER+NAME or its subfolder `repo`."""
    if not Path(path).is_file():
        raise SystemExit(f"error: there is no file of cases at {path}; see docs/ranking.md")
    cases = [json.loads(line) for line in Path(path).read_text().splitlines()]
    for case in cases:
        folder = Path(clones) / case["repo"].replace("/", "+")
        if not folder.is_dir():
            raise SystemExit(f"error: there is no clone of {case['repo']} at {folder}")
        case["clone"] = str(folder / "repo" if (folder / "repo").is_dir() else folder)
    return cases


def fold_of(case, folds=5):
    """By hash, so that it does not depend on the order of the cases or on a seed."""
    return int(hashlib.sha1(case["id"].encode()).hexdigest()[:8], 16) % folds


class Probe:
    """Talks to probe.cpp."""

    def __init__(self, program):
        self.process = subprocess.Popen(
            [program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
        )

    def ask(self, task, case, innocent=False, factors=None):
        revisions = {"bad": case["innocent"]} if innocent else {k: case[k] for k in ("good", "bad")}
        request = {"task": task, "repo": case["clone"], "log": case["log"], **revisions}
        print(json.dumps({**request, "factors": factors or {}}), file=self.process.stdin, flush=True)
        reply = self.process.stdout.readline()
        if not reply:
            raise SystemExit(f"error: the probe stopped at the case {case['id']}")
        return json.loads(reply)

"""Fits the signals' factors.

A commit's weight is the product of its signals' factors, and its probability is its share of the
range's weight and that of "no commit did it". The fit makes each culprit likely, and "no commit"
likely beside each innocent commit. It has no intercept, so a weight of 1 keeps its meaning.
"""

import numpy as np

NO_COMMIT = 0.5  # Typical of what the verdict rule uses.
INNOCENT = 0.1  # How much an innocent commit counts beside a range.
PULL = 16.0  # Towards the estimates, per squared logarithm of a factor.
WRONG_LABELS = 0.05  # No one case may force a weight down, since its label may be wrong.
STEPS = 100


def examples_of(case, names):
    """(importance, amounts, answer) for each failure. The last row is "no commit"."""
    for failures, importance in ((case["signals"], 1), (case["innocent_signals"], INNOCENT)):
        for failure in failures:
            commits = failure["commits"]
            rows = [[commit["amounts"].get(name, 0) for name in names] for commit in commits]
            hashes = [commit["commit"] for commit in commits]
            answer = hashes.index(case["culprit"]) if case["culprit"] in hashes else len(rows)
            yield importance / len(failures), np.array([*rows, [0] * len(names)]), answer


def fit(cases, estimates):
    names = list(estimates)
    importance, tables, answers = zip(*(e for case in cases for e in examples_of(case, names)))
    amounts, sizes = np.vstack(tables), np.array([len(table) for table in tables])
    starts = np.cumsum(sizes) - sizes
    answers, importance = starts + answers, np.array(importance)
    offset = np.zeros(len(amounts))
    offset[starts + sizes - 1] = np.log(NO_COMMIT)
    start = np.log([estimates[name] for name in names])
    # A graded signal's factor applies several times over, so it is held that much more firmly.
    pull = PULL * np.maximum(1, (amounts**2).sum(0) / np.maximum(1, (amounts != 0).sum(0)))

    # A point for a commit never turns into one against it, or its sentence would mislead.
    least, most = np.where(start >= 0, 0, -np.inf), np.where(start <= 0, 0, np.inf)
    logs = start
    for _ in range(STEPS):  # Newton's method, with short steps.
        weights = np.exp(amounts @ logs + offset)
        shares = weights / np.repeat(np.add.reduceat(weights, starts), sizes)
        right = (1 - WRONG_LABELS) * shares[answers]
        trusted = importance * right / (right + WRONG_LABELS / sizes)
        expected = np.add.reduceat(shares[:, None] * amounts, starts)
        slope = trusted @ (expected - amounts[answers]) + pull * (logs - start)
        curve = (amounts.T * (shares * np.repeat(trusted, sizes))) @ amounts
        curve += np.diag(pull) - (expected.T * trusted) @ expected
        free = ~((logs <= least) & (slope >= 0) | (logs >= most) & (slope <= 0))
        step = np.zeros(len(names))
        step[free] = np.linalg.solve(curve[np.ix_(free, free)], slope[free])
        logs = np.clip(logs - step / max(1, 4 * abs(step).max()), least, most)
        if abs(step).max() < 1e-4:
            break
    return dict(zip(names, np.exp(logs).tolist()))

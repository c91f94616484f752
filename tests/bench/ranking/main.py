"""Cross-validates the ranking on labelled breaks, or refits its tables. See docs/ranking.md."""

import argparse

import tables
from baselines import BASELINES, read_range
from cases import Probe, fold_of, load_cases
from fit import fit
from report import print_report


def add_signals(cases, probe):
    for case in cases:
        case["signals"] = probe.ask("signals", case)
        case["innocent_signals"] = probe.ask("signals", case, innocent=True)


def cross_validate(cases, probe):
    """Each case is triaged by the product, with factors that were fitted to the other folds."""
    add_signals(cases, probe)
    estimates = tables.read_estimates()
    factors = {
        fold: fit([case for case in cases if fold_of(case) != fold], estimates)
        for fold in set(map(fold_of, cases))
    }
    for case in cases:
        own = factors[fold_of(case)]
        case["verdict"] = probe.ask("verdict", case, factors=own)
        case["innocent_verdict"] = probe.ask("verdict", case, innocent=True, factors=own)
        commits = read_range(case)
        case["orders"] = {
            "culprit": [suspect["commit"] for suspect in case["verdict"]["suspects"]],
            **{name: rank(case["log"], commits) for name, rank in BASELINES.items()},
        }
    print_report(cases)


def write_words(cases, probe):
    commits = {sha: stems for case in cases for sha, stems in probe.ask("words", case).items()}
    tables.write_common_words(list(commits.values()))


def write_factors(cases, probe):
    add_signals(cases, probe)
    tables.write_factors(fit(cases, tables.read_estimates()))


if __name__ == "__main__":
    tasks = {"score": cross_validate, "words": write_words, "factors": write_factors}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("probe", help="the program ranking_probe")
    parser.add_argument("cases", help="cases.jsonl")
    parser.add_argument("clones", help="a folder that holds each repository as OWNER+NAME")
    parser.add_argument("task", choices=tasks)
    options = parser.parse_args()
    tasks[options.task](load_cases(options.cases, options.clones), Probe(options.probe))

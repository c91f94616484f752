"""Prints the figures. Each case has `orders` by ranker, `verdict` and `innocent_verdict`."""

from cases import fold_of

SLICES = {
    "all": lambda case: True,
    "held out": lambda case: fold_of(case) == 0,  # Not looked at while the signals were chosen.
    "pasted": lambda case: case["log_is"] == "pasted",
    "names only": lambda case: case["log_is"] != "pasted",
    "not newest 3": lambda case: case["culprit"] not in case["orders"]["newest first"][:3],
}


def print_table(title, rows):
    print(f"\n{title}")
    widths = [max(len(row[n]) for row in rows) for n in range(len(rows[0]))]
    for first, *rest in rows:
        print(first.ljust(widths[0]), *(c.rjust(w) for c, w in zip(rest, widths[1:])), sep="   ")


def percent(flags):
    flags = list(flags)
    return f"{100 * sum(flags) / len(flags):.1f}" if flags else "-"


def leader_is_right(case):
    return case["orders"]["culprit"][:1] == [case["culprit"]]


def print_report(cases):
    slices = {name: list(filter(wanted, cases)) for name, wanted in SLICES.items()}
    heading = ["", *(f"{name} ({len(part)})" for name, part in slices.items())]

    def row(name, cell):
        return [name, *map(cell, slices.values())]

    def tops(ranker):
        return lambda part: " / ".join(
            percent(case["culprit"] in case["orders"][ranker][:n] for case in part) for n in (1, 3)
        )

    def cause(verdict, wanted):
        return lambda part: percent(case[verdict]["cause"] == wanted for case in part)

    def right_blames(part):
        blames = [case for case in part if case["verdict"]["cause"] == "regression"]
        return f"{percent(map(leader_is_right, blames))} of {len(blames)}"

    print_table(
        "The culprit is first / in the top three, in %",
        [heading, *(row(ranker, tops(ranker)) for ranker in cases[0]["orders"])],
    )
    print_table(
        "Verdicts, in %",
        [
            heading,
            row("range: regression", cause("verdict", "regression")),
            row("  and right", right_blames),
            row("range: unrelated", cause("verdict", "unrelated")),
            row("innocent: regression", cause("innocent_verdict", "regression")),
            row("innocent: unrelated", cause("innocent_verdict", "unrelated")),
        ],
    )
    print_calibration([case for case in cases if case["verdict"]["suspects"]])


def print_calibration(cases):
    rows = [["probability", "cases", "mean, %", "right, %"]]
    edges = [0, 0.25, 0.5, 0.75, 0.9, 0.99, 1]
    leaders = [(c["verdict"]["suspects"][0]["probability"], leader_is_right(c)) for c in cases]
    for low, high in zip(edges, edges[1:]):
        band = [leader for leader in leaders if low < leader[0] <= high]
        rows.append([f"{low} to {high}", str(len(band)), *(percent(x[n] for x in band) for n in (0, 1))])
    print_table("Calibration of the leading suspect", rows)

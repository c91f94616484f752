#!/usr/bin/env python3
"""Times `culprit parse` beside ripgrep on synthetic logs made from the corpus.

Usage: parse_bench.py CULPRIT CORPUS

Each figure is the least CPU time of several runs. Only the ratios mean much, since both programs
run on the same machine within the same minute.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

MB = 1_000_000
LITERALS = ["FAIL: ", "FAILED: ", "error: ", "Assertion ", "Stack dump", "Sanitizer", "TIMEOUT: ",
            "UNRESOLVED: ", "XPASS: ", "CMake Error", "undefined reference", "No space left"]
RIPGREP = ["rg", "-a", "-c", "-F"] + [word for text in LITERALS for word in ("-e", text)]


def measure(command, feeder=None, runs=5):
    """Returns the command's least CPU seconds and its most resident MiB."""
    seconds, memory = [], []
    for _ in range(runs):
        source = subprocess.Popen(feeder, stdout=subprocess.PIPE) if feeder else None
        # GNU time starts the command from a small process, whose memory then does not count.
        child = subprocess.Popen(["time", "-f", "%M", *command], stdin=source and source.stdout,
                                 stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        report = child.stderr.read()
        _, status, usage = os.wait4(child.pid, 0)
        if source:
            source.stdout.close()
            source.wait()
        if status and command[0] != "rg":  # ripgrep fails when nothing matches.
            sys.exit(f"{command[0]} failed: {report.decode()}")
        seconds.append(usage.ru_utime + usage.ru_stime)
        memory.append(int(report.split()[-1]) / 1024)
    return min(seconds), max(memory)


def unpack(path):
    return subprocess.run(["zstd", "-dc", path], check=True, capture_output=True).stdout


def renamed(log, copy):
    """The parser skips a test that it has already seen, so each copy gets its own names."""
    return log.replace(b" :: ", b" :: %d/" % copy)


def write_copies(path, size, piece):
    with open(path, "wb") as out:
        copy = 0
        while out.tell() < size:
            out.write(piece(copy))
            copy += 1


def write_logs(folder, corpus):
    logs = sorted((corpus / "logs").glob("lit*.log.zst"))
    failing = [unpack(path) for path in logs]
    large = unpack(corpus / "logs/large-two-stage.log.zst")
    passes = b"".join(re.findall(rb"(?m)^PASS: .*\n", large)[:40_000])
    sources = re.findall(rb" -o (\S+\.o) ", large)[:8000]
    progress = b"".join(b"%d.5 [%d/8/%d] Building CXX object %s\n" % (i, 9000 - i, i, source)
                        for i, source in enumerate(sources))
    small = [log for log in failing if len(log) < 100_000]
    write_copies(folder / "typical", 200 * MB,
                 lambda copy: progress + passes + renamed(small[copy % len(small)], copy))
    write_copies(folder / "dense", 200 * MB, lambda copy: renamed(failing[copy % len(failing)], copy))
    write_copies(folder / "small", 1, lambda _: small[0])
    for size in (10, 100):
        write_copies(folder / f"line{size}", size * MB, lambda _: b"error: [ " * 10_000)
    one = (corpus / "shapes/filecheck-empty-on-wrong-line.log").read_bytes()
    for count in (5_000, 50_000):
        (folder / f"failures{count}").write_bytes(b"".join(renamed(one, i) for i in range(count)))
    subprocess.run(["zstd", "-q", "-1", folder / "typical"], check=True)
    subprocess.run(["gzip", "-k", "-1", folder / "typical"], check=True)


def main():
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    parse = [sys.argv[1], "parse", "--json"]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_logs(folder, Path(sys.argv[2]))
        print(f"{'input':<34}{'culprit s':>10}{'MiB':>6}{'rg s':>8}{'ratio':>7}")

        def row(label, file=None, feeder=None, unpacker=None, runs=5):
            argument = folder / file if file else "-"
            seconds, memory = measure(parse + [argument], feeder, runs)
            peer = measure(RIPGREP + (["-z"] if unpacker else []) + [argument], feeder, runs)[0]
            print(f"{label:<34}{seconds:>10.3f}{memory:>6.0f}{peer:>8.3f}{seconds / peer:>7.1f}",
                  flush=True)

        row("typical, 200 MB", "typical")
        row("all failures, 200 MB", "dense")
        row("small log", "small", runs=20)
        row("typical, from a pipe", feeder=["cat", folder / "typical"])
        row("typical, zstd", "typical.zst", unpacker=True)
        row("typical, gzip", "typical.gz", unpacker=True, runs=3)
        row("typical, 2 GB from a pipe", feeder=["cat"] + [folder / "typical"] * 10, runs=1)
        row("all failures, 2 GB from a pipe", feeder=["cat"] + [folder / "dense"] * 10, runs=1)
        for size in (10, 100):
            row(f"one line of {size} MB", f"line{size}")
        for count in (5_000, 50_000):
            row(f"{count} failures", f"failures{count}", runs=3)


if __name__ == "__main__":
    main()

"""Runs the benchmarks and prints Markdown tables. docs/performance.md has the method and the results.

python benchmarks/run.py DATA_FOLDER [NAME ...]
"""

import argparse
import sys
import traceback
from pathlib import Path

import commands
import covers
import explorer
import findings
import in_memory
import nightly
import peers
import publishing
import queries
import reading
import report
import segments
from servers import servers_of_its_own
from timing import SCORES

BENCHMARKS = {
    benchmark.__name__: benchmark
    for benchmark in (
        *(peers.analysis, peers.python_tools, peers.basis, reading.reading),
        *(findings.findings, findings.findings_growth, segments.segments_accuracy, segments.segments_speed),
        *(covers.covers, explorer.explorer),
        *(in_memory.threads, in_memory.growth, in_memory.cluster, in_memory.features, in_memory.generation),
        *(publishing.publishing, nightly.nightly, commands.commands, report.report, queries.queries),
        # These leave the server cold, or crowded.
        *(queries.crowding, publishing.near_the_limit, commands.first_run),
    )
}


def print_table(title, header, *rows):
    print(f"\n## {title}\n")
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(row), "|", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with mushroom.dat and the other large files")
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(BENCHMARKS)}; by default all")
    arguments = parser.parse_args()
    chosen = [BENCHMARKS[name] for name in arguments.names or BENCHMARKS]
    data, failed = arguments.data.resolve(), []
    with servers_of_its_own():
        for benchmark in chosen:
            try:
                print_table(benchmark.__name__, *benchmark(data))
            except Exception:
                traceback.print_exc()
                failed.append(benchmark.__name__)
    print_table("targets", ("what", "target", "measured", "met"), *SCORES)
    sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()

"""Runs the benchmarks and prints Markdown tables. docs/performance.md has the method and the results.

python benchmarks/run.py DATA_FOLDER [analysis] [generation] [publishing] [queries] [commands]
"""

import argparse
import os
import tempfile
from pathlib import Path

import in_graph
import in_memory

from fca.local import LocalNeo4j, LocalPrefect, stop

BENCHMARKS = {
    "analysis": in_memory.analysis,
    "generation": in_memory.generation,
    "publishing": in_graph.publishing,
    "queries": in_graph.queries,
    "commands": in_graph.commands,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with mushroom.dat and the other large files")
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(BENCHMARKS)}; by default all")
    arguments = parser.parse_args()
    chosen = [BENCHMARKS[name] for name in arguments.names or BENCHMARKS]
    with tempfile.TemporaryDirectory() as home:
        # Servers of its own, never those that the environment names.
        for name in [name for name in os.environ if name.upper().startswith(("NEO4J_", "PREFECT_"))]:
            del os.environ[name]
        os.environ |= {"FCA_HOME": home, "PREFECT_HOME": f"{home}/client"}
        data = arguments.data.resolve()
        os.chdir(home)
        try:
            for benchmark in chosen:
                print(f"\n## {benchmark.__name__}\n")
                header, *rows = benchmark(data)
                for row in (header, ["---"] * len(header), *rows):
                    print("|", " | ".join(row), "|", flush=True)
        finally:
            stop([LocalPrefect(), LocalNeo4j()])
            os.chdir(data)


if __name__ == "__main__":
    main()

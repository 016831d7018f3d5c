"""The report, against the run that it describes."""

import subprocess
import sys
from functools import partial
from pathlib import Path

from timing import at_most, duration, race

import fca
from fca.pictures.report import report_html


def report(data):
    """Commands are timed whole, and the run is a first one. In a flow, the report is a single call."""
    program, page = Path(sys.executable).with_name("fca"), Path("mushroom.html")

    def command(*words):
        return partial(subprocess.run, [program, *words], capture_output=True, check=True)

    run = command(
        "run", "--force", data / "mushroom.csv", "--dataset", "reported", "--constraints", data / "mushroom.adf"
    )
    with fca.connect() as graph:
        (running,), _ = race([run], 1, warm_up=False)
        reports = [partial(report_html, graph, "reported"), command("report", "reported", "--output", page)]
        times, _ = race(reports, 5)
        graph.drop("reported")
    at_most("mushroom's report against its run, in a flow", 0.1, times[0] / running)
    at_most("the same as a command of its own", 0.1, times[1] / running)
    at_most("the size of that report", 2, page.stat().st_size / 1e6, " MB")
    size = f"{page.stat().st_size / 1e6:.2f} MB"
    yield "mushroom with `mushroom.adf`", "time", "share of the run", "size"
    yield "`fca run`", duration(running), "", ""
    for name, seconds in zip(("the report, from Python or in a flow", "`fca report`"), times, strict=True):
        yield name, duration(seconds), f"{seconds / running:.1%}", size

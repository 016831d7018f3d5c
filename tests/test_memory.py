import numpy as np
import psutil
import pytest
from support import ROOT

import fca
from fca.lattice import generators
from fca.memory import free_memory, total_memory

MB = 1 << 20


@pytest.mark.parametrize(
    "files",
    [
        {
            "proc/self/cgroup": "0::/pod/job",
            "sys/fs/cgroup/pod/job/memory.max": "max",
            "sys/fs/cgroup/pod/memory.max": 100 * MB,
            "sys/fs/cgroup/pod/memory.current": 70 * MB,
            "sys/fs/cgroup/pod/memory.stat": f"anon 1\ninactive_file {10 * MB}",
        },
        {
            "proc/self/cgroup": "5:cpu,cpuacct:/docker/a\n4:memory:/docker/a",
            "sys/fs/cgroup/memory/memory.limit_in_bytes": 100 * MB,
            "sys/fs/cgroup/memory/memory.usage_in_bytes": 70 * MB,
            "sys/fs/cgroup/memory/memory.stat": f"total_inactive_file {10 * MB}",
        },
    ],
)
def test_the_limit_of_a_container_counts(tmp_path, files):
    assert total_memory(tmp_path) == psutil.virtual_memory().total
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    assert (total_memory(tmp_path), free_memory(tmp_path)) == (100 * MB, 40 * MB)


def test_running_out_of_memory_is_a_message(cli, monkeypatch):
    monkeypatch.setattr(fca, "read_context", lambda *_: np.empty(1 << 60, np.int8))
    outcome = cli("findings", ROOT / "examples/cars.csv")
    assert outcome.code == 1
    assert outcome.err.startswith("error: this needs more memory than is free")


def test_generators_out_of_proportion_are_cut_short_and_becr_stays_exact(monkeypatch):
    context = fca.read_context(np.random.default_rng(0).random((9, 100)) < 0.8)
    whole = fca.build_lattice(context)
    becr, listed = whole.measure("becr"), np.diff(whole.generators.starts)
    monkeypatch.setattr(generators, "_ALWAYS_STORED", 0)
    monkeypatch.setattr(generators, "_TIMES_THE_INTENTS", 2)
    cut = fca.build_lattice(context)
    assert (cut.measure("becr") == becr).all()
    # The bottom is worked on apart from the rest.
    assert (np.diff(cut.generators.starts) == np.minimum(listed, np.maximum(cut.intents.sizes(), 10)))[:-1].all()
    assert (cut.generators.complete == (np.diff(cut.generators.starts) == whole.generators.counts)).all()
    assert cut.generators.complete.sum() < whole.generators.complete.sum()

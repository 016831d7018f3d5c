"""A real Dask scheduler with two worker processes."""

import os
import signal

import pandas as pd
import pytest
from support import eventually, random_context

import fca
from fca.export import export_lattice

CONTEXT = random_context(5, 150, 20, 0.45)


@pytest.fixture(scope="module")
def cluster():
    from distributed import LocalCluster

    options = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": None}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        yield cluster


def tables(folder, name):
    return [pd.read_parquet(folder / f"{name}.{table}.parquet") for table in ("concepts", "covers")]


@pytest.mark.parametrize("options", [{}, {"min_delta": 2, "measures": ["probability"], "target": "m0"}], ids=str)
def test_the_flow_writes_what_threads_compute(cluster, analyse, cli, tmp_path, options):
    fca.write_context(CONTEXT, tmp_path / "in.cxt")
    export_lattice(fca.build_lattice(CONTEXT, **options), tmp_path / "here.parquet")
    flags = [
        f"--{name.replace('_', '-')}={value[0] if name == 'measures' else value}" for name, value in options.items()
    ]
    before = cluster.scheduler.n_tasks
    outcome = cli(
        "run", tmp_path / "in.cxt", "--dask", cluster.scheduler_address, "--parquet", tmp_path / "there.parquet", *flags
    )
    assert outcome.code == 0, outcome.err
    assert cluster.scheduler.n_tasks > before + 20
    for here, there in zip(tables(tmp_path, "here"), tables(tmp_path, "there"), strict=True):
        pd.testing.assert_frame_equal(here, there, check_exact=True)


def test_a_killed_worker_changes_nothing_and_limits_hold(cluster, monkeypatch):
    import distributed

    from fca.cluster import spreading

    completed, killed = distributed.as_completed, []

    def kill_a_worker_after_the_first_piece(futures, **options):
        for each in completed(futures, **options):
            if not killed:
                killed.append(next(iter(cluster.workers.values())).pid)
                os.kill(killed[0], signal.SIGKILL)
            yield each

    monkeypatch.setattr(distributed, "as_completed", kill_a_worker_after_the_first_piece)
    expected = fca.build_lattice(CONTEXT, 2)
    frame = expected.to_frame()
    with distributed.Client(cluster, set_as_default=False) as client, spreading(client):
        lattice = fca.build_lattice(CONTEXT, 2)
        pd.testing.assert_frame_equal(lattice.to_frame(), frame, check_exact=True)
        assert lattice.covers.tolist() == expected.covers.tolist()
        with pytest.raises(fca.LimitError):
            fca.build_lattice(CONTEXT, 2, max_concepts=len(expected) - 1)
        eventually(lambda: len(set(client.run(os.getpid).values()) - set(killed)) == 2)

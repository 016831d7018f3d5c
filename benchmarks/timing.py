import gc
import multiprocessing
import resource
import statistics
import sys
import time


def race(contenders, rounds, between=lambda: None, warm_up=True):
    """Each contender's median time and last result. They take turns, after one round to warm up."""
    times, results = [[] for _ in contenders], [None] * len(contenders)
    for _ in range(rounds + warm_up):
        for index, contender in enumerate(contenders):
            # A full collection would outlast the quickest contenders many times over.
            gc.collect(2 if not times[index] or times[index][-1] > 0.02 else 0)
            started = time.perf_counter()
            results[index] = contender()
            times[index].append(time.perf_counter() - started)
            between()
    return [statistics.median(each[warm_up:]) for each in times], results


def duration(seconds):
    return f"{seconds:.3g} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def ratio(slow, fast):
    return f"{slow / fast:.1f}×"


SCORES = []


def at_least(what, wanted, measured):
    SCORES.append((what, f"≥ {wanted:g}×", f"{measured:.3g}×", "yes" if measured >= wanted else "**no**"))


def at_most(what, wanted, measured, unit="×"):
    SCORES.append((what, f"≤ {wanted:,g}{unit}", f"{measured:.3g}{unit}", "yes" if measured <= wanted else "**no**"))


def peak_megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def in_new_process(function, *arguments, seconds=None):
    """None if it takes too long. A forked or spawned child would start from this process's peak of memory."""
    with multiprocessing.get_context("forkserver").Pool(1) as pool:
        try:
            return pool.apply_async(function, arguments).get(seconds)
        except multiprocessing.TimeoutError:
            return None

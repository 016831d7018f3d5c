import gc
import statistics
import time


def race(contenders, rounds, between=lambda: None):
    """Each contender's median time and last result. They take turns, after one round to warm up."""
    times, results = [[] for _ in contenders], [None] * len(contenders)
    for _ in range(rounds + 1):
        for index, contender in enumerate(contenders):
            gc.collect()
            started = time.perf_counter()
            results[index] = contender()
            times[index].append(time.perf_counter() - started)
            between()
    return [statistics.median(each[1:]) for each in times], results


def duration(seconds):
    return f"{seconds:.3g} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def ratio(slow, fast):
    return f"{slow / fast:.1f}×"

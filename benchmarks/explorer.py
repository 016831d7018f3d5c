"""Each step of the explorer, from the request to the last byte of its page."""

import gc
import html
import random
import re
import statistics
import threading
import time
from collections import defaultdict
from contextlib import contextmanager
from dataclasses import replace
from urllib.parse import urlencode

import httpx
from timing import at_most, duration
from workloads import sample_of

import fca
from fca.formulas.syntax import Name
from fca.view import Explorer, Server

WALKS, STEPS_DOWN, OBJECTS = 4, 6, 8


def _tables(data):
    """Each with its target, and the milliseconds that a step may take."""
    yield "mushroom", fca.read_context(data / "mushroom.dat"), None, 100
    yield "chess", fca.read_context(data / "chess.dat"), None, 100
    adult = fca.read_context(data / "adult.csv")
    yield "adult", adult, adult.attributes[-1], 100
    million = replace(sample_of(adult, 1_000_000, replace=True), origins=adult.origins)
    yield "a million rows of adult", million, adult.attributes[-1], 500
    yield "retail", fca.read_context(data / "retail.dat"), None, 500


@contextmanager
def _client_of(explorer):
    server = Server(explorer, port=0)
    thread = threading.Thread(target=server.run)
    thread.start()
    # As under the fca command, the collector leaves alone what the imports made.
    gc.freeze()
    try:
        with httpx.Client(base_url=server.origin, follow_redirects=True, trust_env=False, timeout=60) as client:
            client.get(server.address).raise_for_status()
            yield client
    finally:
        gc.unfreeze()
        server.stop()
        thread.join()


def _links(page, pattern):
    return [html.unescape(link) for link in re.findall(pattern + r' href="(/group[^"]*)"', page)]


def step_times(explorer, clock=time.perf_counter):
    """By kind of step. No page is warmed up."""
    times, chance, context = defaultdict(list), random.Random(1), explorer.context
    with _client_of(explorer) as client:

        def step(kind, link):
            started = clock()
            page = client.get(link).raise_for_status().text
            times[kind].append(clock() - started)
            return page

        for link in _links(step("findings", "/"), 'class="sentence"'):
            step("a finding", link)
        top = step("narrowing", "/group")
        for walk in range(WALKS):
            page = top
            for _ in range(STEPS_DOWN):
                # The commonest attributes keep the group large, and the surprising ones make its intent long.
                if ways := _links(page, '<th scope="row"><a'):
                    link = chance.choice(ways[: 3 if walk % 2 else None])
                    page = step("narrowing", link)
            first, second = (Name(name) for name in chance.sample(context.attributes, 2))
            step("formulas", f"{link}&{urlencode({'formulas': f'{first} requires {second}'})}")
            step("rows", f"{link}&row={walk}&page=2")
            step("a search", f"/go?to={walk}x")
            step("a key", "/go?to=" + re.search('id="key">([0-9a-f]+)', page)[1])
        for name in chance.sample(context.objects, OBJECTS):
            page = step("an object", f"/go?{urlencode({'object': name})}")
            for link in _links(page, 'class="box"')[:2]:
                step("a neighbour", link)
    return times


def explorer(data):
    yield "input", "start", "steps", "median step", "slowest step", "its kind"
    for name, context, target, allowed in _tables(data):
        started = time.perf_counter()
        ready = Explorer(context, name, target=target)
        start, times = time.perf_counter() - started, step_times(ready)
        every = [seconds for each in times.values() for seconds in each]
        slowest = max(times, key=lambda kind: max(times[kind]))
        at_most(f"the explorer's slowest step on {name}", allowed, 1000 * max(every), " ms")
        yield name, duration(start), str(len(every)), duration(statistics.median(every)), duration(max(every)), slowest

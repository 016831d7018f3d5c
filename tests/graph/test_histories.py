"""Seeded histories of edits, additions, rollbacks and kills, against a fresh publishing and a plain record."""

import itertools
import json
import os
import random
from contextlib import suppress

import pytest
from support import CURRENT, one, write

import fca
from fca.graph import batches

ATTRIBUTES = list("abcdef")
SETS = ["a requires b", "c requires not d", "e requires a or f"]
# More can be run by hand.
SEEDS = range(int(os.environ.get("HISTORIES", 1)))
STEPS = 12

CONTENTS = """
    RETURN COLLECT {
      MATCH (n:FcaObject|FcaAttribute|FcaConcept|FcaConstraintSet|FcaRule|FcaFactor|FcaLattice)
      WHERE coalesce(n.lattice, n.id) = l.id
      RETURN [[name IN labels(n) WHERE name <> 'Flagged'], properties(n),
              [(n)-[r]->(m) | [type(r), properties(r), coalesce(m.key, m.name, m.caption), m.lattice = l.id]]]
    }"""
OF_THIS_PUBLISHING = {"lattice", "id", "serial", "dataset", "started_at", "published_at", "note", "fca_copied"}
ADDITIONS = """
    RETURN COLLECT {
      MATCH (n:FcaObject|FcaAttribute|FcaConcept|FcaConstraintSet|FcaRetired)
      WHERE n.lattice = l.id OR n.fca_dataset = $name
      WITH n, [n.note, n:Flagged, COUNT { (n)<-[:WATCHES]-() }] AS added
      WHERE added[0] IS NOT NULL OR added[1] OR added[2] > 0
      RETURN [coalesce(n.fca_kind, [name IN labels(n) WHERE name <> 'Flagged'][0]),
              coalesce(n.key, n.name), n:FcaRetired, added]
    }"""
ACTIONS = {
    "SET n.note = $value": lambda was, value: [value, *was[1:]],
    "REMOVE n.note": lambda was, _: [None, *was[1:]],
    "SET n:Flagged": lambda was, _: [was[0], True, was[2]],
    "REMOVE n:Flagged": lambda was, _: [was[0], False, was[2]],
    "CREATE (:Analyst)-[:WATCHES]->(n)": lambda was, _: [*was[:2], was[2] + 1],
}
BARE = [None, False, 0]


class Killed(BaseException):
    pass


def contents_of(graph, name):
    nodes = one(graph, CURRENT + CONTENTS, name=name)
    return sorted(
        json.dumps(
            [labels, {k: v for k, v in values.items() if k not in OF_THIS_PUBLISHING}, sorted(map(str, links))],
            sort_keys=True,
        )
        for labels, values, links in nodes
    )


class History:
    def __init__(self, graph, seed):
        self.graph, self.chance, self.name = graph, random.Random(seed), f"history {seed}"
        self.rows = {f"p{number}": self.row() for number in range(9)}
        self.options = {"min_support": 0, "measures": []}
        self.record, self.expected, self.reused = {}, {}, 0

    def row(self):
        return [each for each in ATTRIBUTES if self.chance.random() < 0.5]

    def current(self):
        return self.graph.describe(self.name)

    def edit(self):
        for name in self.chance.sample([f"p{number}" for number in range(12)], 3):
            if name in self.rows and self.chance.random() < 0.5:
                del self.rows[name]
            else:
                self.rows[name] = self.row()
        if self.chance.random() < 0.15:
            self.options = {"min_support": self.chance.choice([0, 2]), "measures": self.chance.choice([[], ["lift"]])}

    def publish(self, fatal_transaction=None):
        chance, graph = self.chance, self.graph
        context = fca.Context.from_sets(
            self.rows, chance.sample(ATTRIBUTES, 6) if chance.random() < 0.2 else ATTRIBUTES
        )
        lattice = fca.build_lattice(context, **self.options)
        sets = [fca.parse_constraints(chance.choice(SETS[:2]), name) for name in "xy" if chance.random() < 0.7]
        extras = {"rules": lattice.rules(), "cover": fca.cover(context)} if chance.random() < 0.3 else {}
        keep, before = chance.choice([0, 1, 1, 1, 2, None]) if self.expected else 1, set(self.expected)
        transact, count = graph.gateway.transact, itertools.count()

        def dying(work):
            if next(count) >= fatal_transaction:
                raise Killed
            return transact(work)

        with pytest.MonkeyPatch.context() as patch, suppress(Killed):
            if fatal_transaction is not None:
                patch.setattr(graph.gateway, "transact", dying)
            graph.publish(self.name, lattice, sets, keep=keep, **extras)
        write(graph, "MATCH (k:FcaLock {dataset: $name}) DELETE k", name=self.name)
        current = self.current()
        if current["serial"] not in before:
            self.reused += current["id"] != current["serial"]
            added = [graph.constraint_set(self.name, each["name"]) for each in current["sets"] if each["name"] == "z"]
            graph.publish("fresh", lattice, [*sets, *added], **extras)
            self.expected[current["serial"]] = contents_of(graph, "fresh")

    def annotate(self):
        for value in self.chance.sample(range(1000), 6):
            label, identity = self.chance.choice(sorted(self.present(), key=lambda each: each[0] == "FcaConcept")[:22])
            action = self.chance.choice(list(ACTIONS))
            node = "MATCH (n:$($label) {lattice: l.id}) WHERE coalesce(n.key, n.name) = $identity "
            write(self.graph, CURRENT + node + action, name=self.name, label=label, identity=identity, value=value)
            self.record[label, identity] = ACTIONS[action](self.record.get((label, identity), BARE), value)

    def present(self):
        text = """MATCH (n:FcaObject|FcaAttribute|FcaConcept|FcaConstraintSet {lattice: l.id})
                  RETURN collect([[name IN labels(n) WHERE name <> 'Flagged'][0], coalesce(n.key, n.name)])"""
        return sorted(map(tuple, one(self.graph, CURRENT + text, name=self.name)))

    def step(self):
        kind = self.chance.choice(["publish"] * 5 + ["kill"] * 2 + ["rollback", "set"])
        if kind == "rollback":
            with suppress(fca.InputError):
                self.graph.rollback(self.name)
        elif kind == "set":
            self.graph.add_constraints(self.name, self.chance.choice(SETS), "z")
            self.expected[self.current()["serial"]] = contents_of(self.graph, self.name)
        else:
            self.edit()
            self.publish(self.chance.randrange(3, 45) if kind == "kill" else None)

    def check(self):
        assert contents_of(self.graph, self.name) == self.expected[self.current()["serial"]]
        present = set(self.present())
        wanted = [[*node, node not in present, added] for node, added in self.record.items() if added != BARE]
        assert sorted(one(self.graph, CURRENT + ADDITIONS, name=self.name)) == sorted(wanted)


@pytest.mark.parametrize("seed", SEEDS)
def test_every_step_ends_as_a_fresh_publishing_would_with_every_addition_in_its_place(graph, seed, monkeypatch):
    monkeypatch.setattr(batches, "_NODES", 12)
    history = History(graph, seed)
    history.publish()
    for _ in range(STEPS):
        history.annotate()
        history.step()
        history.check()
    assert history.reused
    graph.clean_up()
    strays = "MATCH (n) WHERE n.lattice <> l.id AND (n.note IS NOT NULL OR n:Flagged OR n.fca_copied IS NOT NULL) "
    owned = "MATCH (:FcaLattice {id: n.lattice, dataset: $name}) RETURN count(n)"
    assert one(graph, CURRENT + strays + owned, name=history.name) == 0

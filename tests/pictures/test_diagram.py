"""What a reader can read from a diagram is true, and nothing in it overlaps."""

from itertools import combinations, pairwise
from xml.etree import ElementTree

import matplotlib
import naive
import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import DATA, EDGE_CASES, ROOT, context_of, contexts, needs_data, random_context

import fca
from fca.pictures.diagram import Diagram
from fca.pictures.excerpt import excerpt_of
from fca.pictures.labels import labels_of
from fca.pictures.lettering import Lettering, short_names
from fca.pictures.page import page_of
from fca.pictures.sources import LatticeView

CARS, RULES = ROOT / "examples" / "cars.csv", ROOT / "examples" / "cars.adf"
SVG = "{http://www.w3.org/2000/svg}"


def lattice_of(source, **options):
    return fca.build_lattice(fca.read_context(source), **options)


def text_in(diagram):
    return " ".join(element.text for element in ElementTree.fromstring(diagram.to_svg()).iter(f"{SVG}text"))


def assert_reads_true(excerpt):
    """Reads each concept as the legend says to."""
    labels, intents = labels_of(excerpt), list(map(frozenset, excerpt.concepts["intent"]))
    assert {(intents[lower], intents[upper]) for lower, upper in excerpt.covers} == naive.covers(intents)
    headings = {concept: frame.shared for frame in labels.frames for part in frame.parts for concept in part}
    for concept, intent in enumerate(intents):
        above, below = ({concept, *reach(labels.order, concept)} for reach in (nx.ancestors, nx.descendants))
        assert headings[concept].union(*(labels.attributes[each] for each in above)) == intent
        extent = {name for name, row in (excerpt.rows or {}).items() if intent <= set(row)}
        assert set().union(*(labels.objects[each] for each in below)) == extent
    return labels


def assert_tidy(excerpt):
    page = page_of(excerpt, needs_fonts=False)
    assert all(page.centres[lower, 1] > page.centres[upper, 1] for lower, upper in excerpt.covers)
    boxes = [box for pair in page.boxes for box in pair if box[2] > box[0]]
    boxes += [
        (*(centre - 0.7 * radius), *(centre + 0.7 * radius))
        for centre, radius in zip(page.centres, page.radii, strict=True)
    ]
    boxes += [(*box[:3], box[1] + heading.height + 8) for box, heading in page.panels]
    for one, other in combinations(boxes, 2):
        assert one[2] <= other[0] or other[2] <= one[0] or one[3] <= other[1] or other[3] <= one[1]
    assert all(min(box) > -1e-6 and box[2] < page.width + 1e-6 and box[3] < page.height + 1e-6 for box in boxes)
    assert np.all((page.boxes[:, 0, 3] < page.centres[:, 1]) & (page.centres[:, 1] < page.boxes[:, 1, 1]))
    return page


@settings(max_examples=30)
@given(contexts(most=7), st.none() | st.integers(1, 12))
def test_any_lattice_or_part_of_one(context, top):
    excerpt = fca.draw(fca.build_lattice(context), top=top).excerpt
    assert_reads_true(excerpt)
    assert_tidy(excerpt)


def test_a_whole_lattice_has_each_name_once_and_no_line_through_a_node():
    lattice = lattice_of("example:southern-women")
    excerpt = fca.draw(lattice).excerpt
    labels, page = assert_reads_true(excerpt), assert_tidy(excerpt)
    assert (len(excerpt.concepts), len(excerpt.covers)) == (65, 148)
    assert (sum(map(len, labels.objects)), sum(map(len, labels.attributes))) == lattice.context.shape
    for pair, (start, end) in zip(excerpt.covers, page.centres[excerpt.covers], strict=True):
        along = np.clip((page.centres - start) @ (end - start) / np.sum((end - start) ** 2), 0, 1)
        distances = np.hypot(*(page.centres - start - along[:, None] * (end - start)).T)
        assert set(np.flatnonzero(distances < page.radii + 2)) == set(pair)


def test_a_planar_order_is_drawn_without_crossings():
    excerpt = fca.draw(lattice_of(CARS), constraints=RULES).excerpt
    lines = page_of(excerpt, needs_fonts=False).centres[excerpt.covers]

    def parts(line, other):
        first, second = (np.linalg.det([line[1] - line[0], point - line[0]]) for point in other)
        return first * second < -1e-6

    assert len(lines) == 20
    assert not any(parts(one, other) and parts(other, one) for one, other in combinations(lines, 2))


def test_a_large_lattice_is_drawn_as_its_best_and_says_so():
    lattice = fca.build_lattice(random_context(1, 300, 12, 0.4))
    diagram = fca.draw(lattice, by="leverage", colour="lift")
    assert set(diagram.excerpt.concepts["key"]) == set(lattice.top("leverage", 40)["key"])
    assert_reads_true(diagram.excerpt)
    text = text_in(diagram)
    for words in (f"The best 40 of {len(lattice):,} concepts by leverage", "under 1%", "its support", "Colour: lift"):
        assert words in text
    with pytest.raises(fca.LimitError, match="at most 300"):
        fca.draw(lattice, top=301)


@needs_data
def test_what_the_best_of_mushroom_share_goes_into_frames():
    excerpt = fca.draw(lattice_of(DATA / "large" / "mushroom.dat", min_support=82)).excerpt
    labels, page = assert_reads_true(excerpt), assert_tidy(excerpt)
    assert sum(map(len, labels.attributes)) < excerpt.concepts["intent"].map(len).sum() / 4
    framed = [frame for frame in labels.frames if frame.shared]
    for frame, (box, _) in zip(framed, page.panels, strict=True):
        inside = np.all((box[:2] < page.centres) & (page.centres < box[2:]), axis=1)
        assert set(np.flatnonzero(inside)) == {concept for part in frame.parts for concept in part}


def test_a_very_wide_layer_is_folded():
    excerpt = fca.draw(fca.build_lattice(context_of(np.eye(70)))).excerpt
    assert assert_tidy(excerpt).width < 1500


@pytest.mark.parametrize("crosses", EDGE_CASES.values(), ids=EDGE_CASES)
def test_degenerate_contexts(crosses):
    lattice = fca.build_lattice(context_of(crosses))
    assert fca.draw(lattice, colour="log_stability").to_svg().count('id="concept-') == len(lattice)


def test_a_part_says_what_it_lacks():
    assert "under 11 objects are left out; 0 remain" in text_in(fca.draw(lattice_of(CARS, min_support=11)))
    assert "introduce no object or attribute" in text_in(fca.draw(lattice_of(CARS).aoc_poset()))
    assert "of 39 concepts that have airbag" in text_in(fca.draw(lattice_of(CARS), having=["airbag"]))


@pytest.mark.filterwarnings("error")
def test_names_stay_text_in_every_format(awkward):
    settings_before = dict(matplotlib.rcParams)
    diagram = fca.draw(fca.build_lattice(awkward), title="$^$ <b>")
    text = text_in(diagram)
    assert all(name in text for name in ["$^$ <b>", *awkward.attributes[1:4], "日本語", r"\x00\x1b"])
    assert "<script" not in diagram.to_svg()
    assert diagram.to_bytes("png").startswith(b"\x89PNG")
    assert diagram.to_bytes("pdf").startswith(b"%PDF")
    assert diagram._repr_svg_() == diagram.to_svg()
    assert dict(matplotlib.rcParams) == settings_before


def test_a_character_without_a_font_is_written_as_its_code():
    unassigned = "\U000e0fff"
    assert Lettering([unassigned], needs_fonts=True).block([unassigned]).lines == ["‹E0FFF›"]
    assert Lettering([unassigned], needs_fonts=False).block([unassigned]).lines == [unassigned]


def test_long_names_are_cut_and_stay_apart():
    names = ["W" * 2000 + middle + "W" * 2000 for middle in "abc"] + ["語" * 300]
    assert len(set(short_names(names).values())) == 4
    context = fca.Context.from_sets({one: [one, other] for one, other in pairwise(names)})
    page = assert_tidy(fca.draw(fca.build_lattice(context)).excerpt)
    assert max(page.width, page.height) < 1000


@pytest.mark.parametrize("options", [{}, {"top": 7, "min_support": 2}])
def test_the_order_in_which_a_source_lists_its_names_does_not_show(options):
    """Neo4j lists them by their place in its store, which depends on what was deleted before."""

    class Reversed(LatticeView):
        def attribute_names(self):
            return super().attribute_names()[::-1]

        def rows(self):
            return dict(reversed(super().rows().items()))

    one, other = (Diagram(excerpt_of(view(lattice_of(CARS)), **options)) for view in (LatticeView, Reversed))
    assert one.to_bytes("svg").splitlines() == other.to_bytes("svg").splitlines()


def test_numbered_objects_are_listed_in_counting_order():
    context = fca.Context.from_sets({name: ["a"] for name in ("row 10", "Row 11", "row 9")})
    assert labels_of(fca.draw(fca.build_lattice(context)).excerpt).objects == [["row 9", "row 10", "Row 11"]]


@pytest.mark.parametrize("options", [{"highlight": RULES}, {"constraints": RULES}, {"top": 7, "min_support": 2}])
def test_a_dataset_is_drawn_like_its_lattice(graph, options):
    lattice = lattice_of(CARS)
    graph.publish("drawn", lattice)
    here, there = fca.draw(lattice, title="", **options), fca.draw(graph, "drawn", title="", **options)
    assert here.to_svg() == there.to_svg()
    if "highlight" in options:
        ringed = there.excerpt.concepts["key"][there.excerpt.highlighted]
        assert set(ringed) == set(lattice.constrain(RULES).measure("key"))

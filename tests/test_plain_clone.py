"""What the tests do in a clone that has no public data beside it."""

import tomllib

import pytest
import support
from support import ROOT


@pytest.fixture(autouse=True)
def no_public_data(monkeypatch, tmp_path):
    monkeypatch.setattr(support, "DATA", tmp_path / "absent")


@pytest.mark.parametrize(("ci", "outcome"), [("", pytest.skip.Exception), ("true", pytest.fail.Exception)])
def test_missing_data_is_a_skip_but_in_ci_a_failure(ci, outcome, monkeypatch):
    monkeypatch.setenv("CI", ci)
    # Both are caught, since a skip that got out would not fail this test.
    with pytest.raises((pytest.skip.Exception, pytest.fail.Exception), match="shared/data") as raised:
        support.known("large/mushroom.dat")
    assert raised.type is outcome


@pytest.mark.parametrize("name", ["table1.cxt", "cars.cxt", "cars.adf"])
def test_the_papers_examples_are_in_the_repository(name, monkeypatch):
    monkeypatch.setenv("CI", "true")
    assert support.known(f"paper/{name}").is_relative_to(support.ROOT)


def test_a_wheel_holds_every_package():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]["packages"]
    folders = [
        each.parent.relative_to(ROOT)
        for top in ("fca", "flows", "cypher")
        for each in (ROOT / top).rglob("__init__.py")
    ]
    assert set(listed) == {".".join(["fca", *each.parts[each.parts[0] == "fca" :]]) for each in folders}

import numpy as np
import pytest

import fca
from fca.pictures.plots import picture_bytes, scatter


@pytest.mark.parametrize("count", [50, 500_000])
def test_the_line_fits_all_points_and_the_file_stays_small(count):
    random = np.random.default_rng(0)
    x = random.random(count)
    y = x / 2 + random.random(count)
    figure = scatter(x, y, "a", "b", "title")
    (line,) = figure.axes[0].lines
    assert line.get_ydata() == pytest.approx(np.polyval(np.polyfit(x, y, 1), line.get_xdata()))
    assert figure.axes[0].collections[0].get_array().sum() == count
    assert len(picture_bytes(figure, "svg")) < 500_000


@pytest.mark.parametrize(
    ("x", "format", "start"), [([], "svg", b"<?xml"), ([1], "png", b"\x89PNG"), ([2] * 2000, "pdf", b"%PDF")]
)
def test_no_line_without_spread_and_names_are_not_mathtext(x, format, start):
    figure = scatter(x, x, r"$\broken{$", "$x^$", "$_$")
    assert not figure.axes[0].lines
    assert picture_bytes(figure, format).startswith(start)


def test_an_unknown_format_is_refused():
    with pytest.raises(fca.InputError, match="unknown picture format 'gif'"):
        picture_bytes(scatter([], [], "a", "b", ""), "gif")

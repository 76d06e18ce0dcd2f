"""The four drawings that the site makes of each matplotlib figure."""

import base64
import io
import re
from itertools import combinations

import numpy as np
import pytest
from book_site.drawings import draw
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.image import imread

from gpcore import plots
from gpcore.plots.palette import DARK, LIGHT


def three_panels():
    figure = Figure()
    for ax in figure.subplots(1, 3, sharey=True):
        plots.band(ax, [0, 1], [0, 1], 0.2)
    figure.axes[0].set_ylabel("f")
    return figure


def pixels_wide(svg):
    return float(re.search(r'width="([\d.]+)pt"', svg)[1]) * 96 / 72


def test_the_drawings_have_the_widths_of_the_column_and_of_a_phone():
    drawings = draw(three_panels())
    assert pixels_wide(drawings["wide"]) == pytest.approx(692, abs=10)
    assert pixels_wide(drawings["narrow"]) == pytest.approx(328, abs=10)


def test_a_phone_gets_the_panels_stacked_in_order_each_with_its_label():
    figure = three_panels()
    draw(figure)
    boxes = [ax.get_position() for ax in figure.axes]
    assert all(upper.y0 > lower.y1 for upper, lower in combinations(boxes, 2))
    assert [ax.get_ylabel() for ax in figure.axes] == ["f"] * 3


def test_a_dark_drawing_uses_only_the_dark_palette():
    drawings = draw(three_panels())
    for name, palette in [("wide", LIGHT), ("wide-dark", DARK), ("narrow-dark", DARK)]:
        colours = set(re.findall(r"#[0-9a-f]{6}\b", drawings[name]))
        assert palette["posterior"] in colours
        assert colours <= set(palette.values())


def test_a_heat_map_is_painted_again_for_the_dark(ax):
    plots.matrix(ax, np.eye(3))
    drawings = draw(ax.figure)
    light, dark = (re.search('base64,[^"]*', drawings[name])[0] for name in ("wide", "wide-dark"))
    assert light != dark


def test_rasterised_dots_have_each_themes_colour(ax):
    ax.scatter([0], [0], s=900, color=LIGHT["posterior"], linewidths=0, rasterized=True)
    for name, svg in draw(ax.figure).items():
        pixels = imread(io.BytesIO(base64.b64decode(re.search('base64,([^"]*)', svg)[1])))
        centre = pixels[pixels.shape[0] // 2, pixels.shape[1] // 2]
        assert to_hex(centre) == (DARK if "dark" in name else LIGHT)["posterior"], name


def test_the_same_figure_gives_the_same_files():
    assert draw(three_panels()) == draw(three_panels())

"""A drawing that the site joins into fewer elements looks as matplotlib drew it."""

import io
import re

import numpy as np
from book_site import drawings, lighter_svg
from matplotlib.figure import Figure
from matplotlib.image import imread
from matplotlib.patheffects import withStroke


def scatter_plot(ax):
    first, second = np.random.default_rng(0).normal(size=(2, 2, 200))
    ax.plot(*first, "o", alpha=0.4, markeredgewidth=0)  # darker where they overlap
    ax.plot(*second, "x")
    ax.set_xlim(-1, 1)  # which cuts some


def texts(ax):
    ax.loglog([1e-3, 1e2], [1, 1e6], label=r"$\sqrt{D}\,\ell^2_j + \frac{\hat\sigma}{2}$")
    ax.set(title="Two lines, with <!-- and <g>\nMatérn 5/2 — γ", ylabel="turned, on its side")
    ax.text(1, 10, "with a halo", path_effects=[withStroke(linewidth=3, foreground="red")])
    ax.text(0.01, 1e4, "faint and bold", alpha=0.4, weight="bold", size=30, rotation=20)
    ax.legend()


def drawn(plot):
    figure = Figure()
    plot(figure.subplots())
    return drawings.draw(figure)["wide"]


def pixels(browser, svg, samples=1):
    """Each pixel's colour, as the mean of `samples` by `samples` points."""
    with browser.new_page(device_scale_factor=samples) as page:
        page.set_content(svg[svg.index("<svg") :])
        image = imread(io.BytesIO(page.locator("svg").screenshot()))
    rows, _, channels = image.shape
    return image.reshape(rows // samples, samples, -1, samples, channels).mean(axis=(1, 3))


def test_a_joined_scatter_plot_has_the_same_pixels(browser, monkeypatch):
    joined = drawn(scatter_plot)
    monkeypatch.setattr(lighter_svg, "_SCATTER", re.compile("(?!)"))
    separate = drawn(scatter_plot)
    assert joined.count("<use") < separate.count("<use") - 200
    np.testing.assert_allclose(pixels(browser, joined), pixels(browser, separate), atol=0.02)


def test_joined_letters_and_dropped_groups_leave_the_picture_as_it_was(browser, monkeypatch):
    lighter = drawn(texts)
    monkeypatch.setattr(drawings, "lighten", str)
    original = drawn(texts)
    assert lighter.count("<") < original.count("<") / 2
    # Rounding moves an edge by a few hundredths of a pixel, which one sample cannot measure.
    np.testing.assert_allclose(pixels(browser, lighter, 4), pixels(browser, original, 4), atol=0.1)

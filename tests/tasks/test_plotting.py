"""`plot` and its kin: what they record, what matplotlib draws of it, and what the page does."""

import io
from dataclasses import asdict
from datetime import UTC, date, datetime

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pytest

from gpcore.live.bundle import SHARED, import_modules, stylesheet
from gpcore.plots import COLOURS
from gpcore.tasks.plotting import dot_plot, heat_map, panel, plot, recording
from tests.conftest import ROOT

X = np.array([1.0, 2, 4])
NAMES = ["<b>a</b>", "$1 or $2", "_k_{cat}"]


def recorded(draw):
    with recording() as chart:
        draw()
    return chart


def curves():
    plot(X, [3, np.nan, 5], "mean", band=0.5, xlabel="<b>x</b>", logx=True)
    plot(X[:, None], [X, 2 * X], style="dashed")
    plot(X, 1, "data", style="points")


def everything():
    curves()
    panel("By name")
    values = dict(zip(NAMES, X, strict=True))
    seeds = {NAMES[0]: np.linspace(0.5, 2, 20)}
    dot_plot(values, interval={NAMES[1]: (0, 3)}, points=seeds, reference=1, logx=True)
    panel("Map")
    heat_map(X, NAMES[:2], [[1, 2, 3], [np.nan, 5, 6]], "depth", xlabel="x")
    panel("Dates", ylim=(0, 10))
    days = [date(2024, 1, 1), date(2024, 2, 1), date(2024, 4, 1)]
    plot(days, X, NAMES[2], style="points", interval=(X - 1, 2 * X))


@pytest.fixture
def notebook():
    with mpl.rc_context():
        yield
        plt.close("all")


def test_matplotlib_draws_what_the_page_is_sent(notebook):
    (sent,) = recorded(curves).panels
    for _ in range(2):  # as two cells, after each of which Jupyter closes the figure
        curves()
        (ax,) = plt.gcf().axes
        plt.close("all")
    lines = [(each.x, row, each.colour) for each in sent.series for row in each.rows]
    for line, (x, y, colour) in zip(ax.lines, lines, strict=True):
        np.testing.assert_array_equal(line.get_data(), np.array([x, y], float))
        assert line.get_color() == COLOURS[colour]
    assert [colour for *_, colour in lines] == ["posterior", "prior", "prior", "data"]
    assert sent.series[0].band == [[2.5, None, 4.5], [3.5, None, 5.5]]
    assert (ax.get_xscale(), ax.get_xlabel()) == ("log", "<b>x</b>")


def test_matplotlib_draws_panels_and_keeps_names_as_text(notebook):
    everything()
    figure = plt.gcf()
    with mpl.rc_context({"svg.fonttype": "none"}):
        figure.savefig(svg := io.StringIO(), format="svg")
    assert [ax.get_subplotspec().get_geometry() for ax in figure.axes] == [
        (2, 2, i, i) for i in range(4)
    ]
    assert svg.getvalue().count(">$1 or $2<") == 2 and svg.getvalue().count(">_k_{cat}<") == 2
    assert figure.axes[1].yaxis_inverted() and figure.axes[3].get_ylim() == (0, 10)


def test_positions_intervals_and_cells():
    _, by_name, mapped, dated = recorded(everything).panels
    marks = {each.style: each for each in by_name.series}
    assert by_name.y.names == NAMES
    assert (marks["bars"].x, marks["bars"].rows) == ([0, 3, None], [[1, 1, None]])
    assert len(set(marks["faint"].rows[0])) == 20 and np.abs(marks["faint"].rows).max() < 0.5
    assert (mapped.map.x, mapped.map.y) == ([0.5, 1.5, 3, 5], [-0.5, 0.5, 1.5])
    assert dated.x.dates and dated.series[1].x == [19723, 19754, 19814]
    assert dated.series[0].rows == [[0, 2, None, 1, 4, None, 3, 8, None]]


@pytest.mark.parametrize(
    "noon", [np.datetime64("1970-01-02T12", "ns"), datetime(1970, 1, 2, 12, tzinfo=UTC)]
)
def test_a_time_is_placed_in_days(noon):
    assert recorded(lambda: plot([noon], [1])).panels[0].series[0].x == [1.5]


@pytest.mark.parametrize(
    ("draw", "words"),
    [
        *((lambda f=f: plot(X, X, f), 'style="points"') for f in ("o", "ro", "k--", "o-", "rx")),
        *((lambda f=f: plot(X, X, f), "not a format") for f in ("+", "*", "^", "bs")),
        (lambda: plot(X, X, interval=X), "a pair"),
        (lambda: plot(X, X, interval=(X, X), band=1), "takes the place of band"),
        (lambda: plot(X, X, interval=(X, [1, 2])), "each end of interval"),
        (lambda: plot(X, X, ylim=(1, 0)), "rising"),
        (lambda: plot(X, X, ylim=(0, 1), logy=True), "must be positive"),
        (lambda: dot_plot({"a": 1}, interval={"b": (0, 1)}), "'b' has an interval"),
        (lambda: dot_plot({"a": 1}, colour="red"), "one of posterior"),
        (lambda: heat_map(X, [1, 2], np.ones((3, 2))), "a row for each y"),
        (lambda: heat_map(X[::-1], [1, 2], np.ones((2, 3))), "rising"),
        (lambda: heat_map(range(400), range(400), np.ones((400, 400))), "at most 100,000"),
    ],
)
def test_a_refusal_names_its_cause_and_draws_nothing(draw, words):
    with recording() as chart, pytest.raises(ValueError, match=words):
        draw()
    assert chart.panels == []


@pytest.mark.parametrize("label", ["x", "k", "y", "s", "mean", "1", "f(x)", "y*"])
def test_a_short_label_is_no_format(label):
    assert recorded(lambda: plot(X, X, label)).panels[0].series[0].label == label


def test_values_that_a_logarithm_hides_are_counted_whichever_call_asks_for_it():
    with recording():
        plot(X, [-1, 0, 1])
        with pytest.warns(RuntimeWarning, match="logy=True .* 2 of them") as caught:
            plot(X, X, logy=True)
        plot(X, X, band=10)  # a band only runs off the edge
    assert [each.filename for each in caught] == [__file__]


def test_a_curve_with_no_finite_point_says_so():
    with recording(), pytest.warns(RuntimeWarning, match="none is drawn") as caught:
        plot([0, 1, np.nan], [np.nan, -np.inf, 1])
    assert [each.filename for each in caught] == [__file__]


@pytest.fixture
def page(browser):
    page = browser.new_page()
    errors = []
    page.on("pageerror", lambda error: errors.append(error.stack))
    page.set_content(f"<style>{stylesheet()}</style><div id=root style='width: 700px'></div>")
    modules = import_modules(
        figure=SHARED / "figure.js",
        scales=SHARED / "scales.js",
        drawing=ROOT / "book/_ext/book_tasks/static/drawing.js",
    )
    page.add_script_tag(content=f"{modules} window.gpLive = {{ figure, scales, drawing }};")
    yield page
    page.close()
    assert errors == []


def show(page, draw):
    script = "chart => void (window.drawn = gpLive.drawing.drawChart(root, chart))"
    page.evaluate(script, asdict(recorded(draw)))


def test_the_page_draws_panels_keeps_names_as_text_and_reads_a_row(page):
    show(page, everything)
    assert page.locator(".gp-title").all_inner_texts() == ["", "By name", "Map", "Dates"]
    axes = [text.replace("\u2060", "") for text in page.locator(".gp-axes").all_text_contents()]
    assert "".join(NAMES) in axes[1] and "2024-01-" in axes[3]
    assert "NaN" not in page.inner_html("#root")
    page.locator(".gp-plot").nth(1).focus()  # which reads the middle row
    assert "0 to 3" in page.locator(".gp-plot").nth(1).inner_text()


def test_the_page_redraws_in_place_unless_the_panels_change(page):
    def update(draw):
        page.evaluate("chart => drawn.update(chart)", asdict(recorded(draw)))
        return page.evaluate("first.isConnected")

    show(page, lambda: plot(X, X, title="One"))
    page.evaluate("window.first = root.querySelector('.gp-panel')")
    assert update(lambda: plot(X, 1000 * X, title="Two"))
    assert page.inner_text(".gp-title") == "Two" and "4000" in page.text_content(".gp-axes")
    assert not update(everything)
    assert page.locator(".gp-panel").count() == 4


@pytest.mark.parametrize("n", [200, 2000])
def test_a_crowd_of_points_is_darkest_in_its_middle(page, n):
    x, y = np.random.default_rng(0).normal(size=(2, n))
    show(page, lambda: plot(x, y, style="points", xlim=(-20, 20), ylim=(-10, 10)))
    box = page.locator("clipPath rect").evaluate("r => [r.x.baseVal.value, r.width.baseVal.value]")
    image = plt.imread(io.BytesIO(page.locator(".gp-plot").screenshot()))
    across = round(box[0] + box[1] / 2)
    assert image[103:113, across - 5 : across + 5, :3].mean() < 0.2

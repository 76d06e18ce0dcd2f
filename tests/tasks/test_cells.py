"""Running a cell among the names of those above it, with no browser."""

import contextlib
import io
import random

import pytest
from book_tasks.cells import read
from in_page.cells import Chapter
from in_page.plan import NOTEBOOK, Cell, Plan

from tests.conftest import ROOT

NUMPY = "import numpy as np\n"
PLOT = "from gpcore.tasks import plot\n"


class Page:
    def __init__(self, *codes):
        self.cells = [Cell(code) for code in codes]
        self.chapter = Chapter(lambda cell, name: name and self.first.append(cell))

    def edit(self, number, code):
        cell = self.cells[number]
        self.cells[number] = Cell(code, cell.original or cell.code)

    def run(self, number=-1):
        """What it printed. `first` lists the cells that were run before it."""
        self.first, printed = [], []
        self.report = self.chapter.run(self.cells, number % len(self.cells), printed.append)
        return "".join(printed)


def as_a_script(codes):
    """What each cell prints when Python itself runs them all in order."""
    namespace, printed = {}, []
    for code in codes:
        with contextlib.redirect_stdout(io.StringIO()) as output:
            exec(code, namespace)
        printed.append(output.getvalue())
    return printed


def test_a_cell_prints_and_shows_its_last_value_as_a_notebook_does():
    assert Page("print(1)\n'one'\n'two'").run() == "1\n'two'\n"
    assert Page("1 + 1;").run() == Page("").run() == Page("x = 1").run() == ""
    assert Page(f"{NUMPY}x = np.log(0.0)").run().startswith("RuntimeWarning on line 2: divide")


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("np.pie", "AttributeError on line 3"),
        ("%time 1", "SyntaxError on line 3"),
        ("plot([1, 2, 3], np.ones((3, 2)))", "try y.T"),
        ("plot([1, 2], [1, 2], [3, 4])", "is a label"),
        ("plot([1, 2], None)", "real numbers"),
        ("plot([], [])", "at least 1"),
        ("plot([1, 2], [1, 2], band=[1, 2, 3])", "band goes with"),
        ("plot([1, 2], [1, 2], colour='red')", "one of posterior"),
        ("while True: plot(np.arange(9999), 0)", "at most 100,000"),
    ],
)
def test_a_cell_that_fails_says_why(code, words):
    page = Page(NUMPY + PLOT + code)
    page.run()
    assert words in page.report.error


CHAPTERS = {
    "a name set twice": ["x = 1", "print(x)", "x = 2", "print(x)", "x += 1", "print(x)"],
    "changes in place": [
        f"{NUMPY}a, b, c = [], {{}}, np.zeros(2)",
        "a.append(1)\nprint(a)",
        "b['k'] = len(a)\nc[0] += 1\nprint(b, c)",
        "c += 1\ndel b['k']\nprint(c)",
        "print(a, b, c)",
    ],
    "a random generator": [
        f"{NUMPY}rng = np.random.default_rng(0)\ndef draw():\n    return rng.random()",
        "print(rng.random())",
        "print(draw())",
        "print(max(draw() for _ in range(3)))",
    ],
    "globals that a function reads when called": [
        "def f(x):\n    return scale * g(x)\ntable = {'f': f}",
        "scale = 2\ng = lambda x: x + shift\nshift = 1\nprint(f(1))",
        "scale = 3",
        "print(f(1))",
        "shift = 5",
        "print(table['f'](1))",
    ],
    "globals that a function changes": [
        "def f():\n    global count\n    count += 1\n    calls.append(count)",
        "count, calls = 0, []",
        "f()",
        "f()\nprint(count)",
        "print(calls)",
    ],
    "closures and classes": [
        "def make(k):\n    return lambda: k * scale\n"
        "class Box:\n    def size(self):\n        return scale",
        "f, box = make(2), Box()",
        "scale = 4",
        "print(f(), box.size(), isinstance(box, Box))",
    ],
    "a default from the same cell": ["n = 1\ndef f(k=n):\n    return k\nn = 2", "print(f(), n)"],
    "a name set only sometimes": ["best = 3", "if False:\n    best = 1", "print(best)"],
    "a name in its own comprehension": [
        "y = [1, 2]",
        "y = list(2 * y[i] for i in (0, 1))\nprint(y)",
    ],
    "a star": ["from math import *", "print(tau)"],
    "a file": [
        "from pathlib import Path\npath = Path('runs.csv')\npath.write_text('1')",
        "print(open('runs.csv').read())",
        "with path.open('a') as file:\n    file.write('2')",
        "with open('new.csv', 'x') as file:\n    file.write(Path('runs.csv').read_text())",
        "print(Path('new.csv').read_text())",
    ],
    "an optimiser": [
        "from gpcore import Optimizer\noptimizer = Optimizer([(0, 1)], seed=0)",
        "x = optimizer.ask()\noptimizer.tell(x, 1.0)\nprint(x)",
        "print(optimizer.ask())",
    ],
}


@pytest.mark.parametrize("codes", CHAPTERS.values(), ids=CHAPTERS)
@pytest.mark.filterwarnings("ignore::ResourceWarning")
def test_in_any_order_a_cell_prints_what_it_would_after_all_those_above(codes, tmp_path):
    codes = [f"{code}\npass" for code in codes]  # a script shows no last value
    with contextlib.chdir(tmp_path):
        expected = as_a_script(codes)

    def printed(page, number):
        text = page.run(number)
        assert not page.report.error
        return text

    assert [printed(Page(*codes), number) for number in range(len(codes))] == expected
    page = Page(*codes)
    for number in random.Random(0).choices(range(len(codes)), k=25):
        assert printed(page, number) == expected[number]


def test_only_what_is_needed_is_run_and_only_until_it_is_edited():
    page = Page(
        "import math\ndef f(x):\n    return 2 * x\n1 / 0", "a = 1", "b = 2", "c = a + 1", "f(c)"
    )
    assert (page.run(), page.first, page.report.uses[4]) == ("4\n", [1, 3], [0, 1, 3])
    assert (page.run(), page.first) == ("4\n", [])
    page.edit(2, "b = 3")
    page.edit(0, "def f(x):\n    return 3 * x")
    assert (page.run(), page.first) == ("6\n", [])
    page.edit(1, "a = 10")
    assert (page.run(), page.first) == ("33\n", [1, 3])
    page.edit(2, "a = 0")
    assert (page.run(), page.first, page.report.uses[4]) == ("3\n", [2, 3], [0, 2, 3])


def test_running_a_cell_again_renews_all_that_was_made_from_it():
    page = Page("import random\na = random.random()", "b = a", "a == b")
    assert page.run() == "True\n"
    page.run(0)
    assert (page.run(), page.first) == ("True\n", [1])


@pytest.mark.parametrize(
    ("edit", "place", "words"),
    [
        ("\nx = 1 / 0", (1, 2), "ZeroDivisionError on line 2"),
        ("x = (", (1, 1), "SyntaxError on line 1"),
        ("x = 2\nmisspelt(x)", (1, 2), "NameError on line 2"),
    ],
)
def test_a_broken_edit_above_is_named_and_no_older_value_is_used(edit, place, words):
    page = Page("x = 0", "x = 1", "y = 5", "print(x)", "print(y)")
    page.run(3)
    page.edit(1, edit)
    assert page.run(3) == ""
    assert (page.report.cell, page.report.line) == place
    assert page.report.error.startswith(words)
    assert page.run(4) == "5\n"


def test_a_missing_name_is_traced_to_an_edit_a_package_or_a_cell_below():
    page = Page(
        "x = 1", "a = []\na.append(x)", "from scipy import stats\nz = stats.norm", "a", "b = 1"
    )
    page.edit(0, "y = 1")
    for code, words in [
        ("a", "sets `x`, but your edit does not"),
        ("z", "makes `z` needs SciPy"),
        ("b", "set further down"),
    ]:
        page.edit(3, code)
        page.run(3)
        assert words in page.report.error


def test_a_figures_cell_gives_its_data_and_skips_its_drawing():
    figure = (
        "import matplotlib.pyplot as plt\nfrom gpcore import RBF, live\nx = [1, 2]\nfound = []\n"
        "fig, ax = plt.subplots()\nfor each in x:\n    found.append(ax.plot(each))"
    )
    page = Page(figure, "x, RBF.__name__", "found", "live.Lengthscale()", "figure.x = 1", "%time 1")
    assert page.run(1) == "([1, 2], 'RBF')\n"
    assert [Plan(page.cells).lacks(number) for number in range(6)] == [
        ["matplotlib"],
        [],
        ["matplotlib"],
        *[[NOTEBOOK]] * 3,
    ]


def test_what_an_author_says_a_cell_needs_holds_for_its_values_too():
    plan = Plan([Cell("import math\nx = 1", needs="an hour"), Cell("x"), Cell("math.pi")])
    assert [plan.lacks(number) for number in range(3)] == [["an hour"], ["an hour"], []]


def test_settings_and_assignments_to_a_module_end_with_their_cell():
    page = Page(
        f"{NUMPY}np.pi = 3\nnp.set_printoptions(precision=1)\nx = 1", "np.array([x * np.pi])"
    )
    assert page.run() == "array([3.14159265])\n"


def test_only_the_cell_that_was_asked_for_prints_and_draws():
    page = Page(f"{PLOT}x = [1, 2]\nplot(x, x)\nprint(0)", "len(x)", "plot(x, 1)\n1 / 0")
    assert (page.run(1), page.report.chart) == ("2\n", None)
    page.run(2)
    assert page.report.error and len(page.report.chart.panels[0].series) == 1


def test_nine_in_ten_of_the_books_open_cells_run_in_the_page():
    pages = [read(path) for path in ROOT.glob("book/**/*.md")]
    runs = [
        not plan.lacks(number)
        for plan in map(Plan, pages)
        for number, cell in enumerate(plan.cells)
        if cell.is_open
    ]
    assert sum(runs) >= 0.9 * len(runs), "python -m book_tasks lists the others"

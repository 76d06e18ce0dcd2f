"""The Python of the page Your table, without a browser."""

import ast
import csv
import io
import re
from pathlib import Path

import numpy as np
import pytest
from book_table.example import example
from in_page.your_table import campaign, reading
from in_page.your_table.reading import Choices, Reader
from openpyxl import load_workbook

from gpcore import Mixture, Real
from tests.your_table.tables import HOSTILE_NAMES, as_text, as_workbook, hostile, runs

PAGE = Path(__file__).parents[2] / "book" / "your-table.md"
ROWS = runs()


def read(text, name="runs.csv", **choices):
    return reading.read(name, text if isinstance(text, bytes) else text.encode(), choices)


def study(data, name="runs.csv", **choices):
    return Reader(name, data, Choices(**choices)).study()


def started(rows, goal="highest", **choices):
    return campaign.Campaign("runs.csv", as_text(rows), Choices(**choices), goal)


SAVED = {
    "German": ("a.csv", as_text(ROWS, ";", ",", "utf-8-sig"), {}),
    "French, old": ("a.csv", as_text(ROWS, ";", ",", "cp1252"), {"encoding": "cp1252"}),
    "Unicode text": ("a.txt", as_text(ROWS, "\t", ".", "utf-16"), {"encoding": "utf-16"}),
    "pasted": ("pasted cells", as_text(ROWS, "\t", ","), {}),
    "title and units": (
        "a.csv",
        as_text([["Trial 7"], [], ROWS[0], ["-", "-", "°C", "mg", "%"], *ROWS[1:], [""] * 5]),
        {},
    ),
    "workbook": ("a.XLSX", as_workbook(Runs=ROWS, Notes=[["none"]]), {}),
    "second sheet": ("a.xlsx", as_workbook(Notes=[["none"]], Runs=ROWS), {"sheet": "Runs"}),
}


@pytest.mark.parametrize("keep", [False, True])
@pytest.mark.parametrize(("name", "data", "choices"), SAVED.values(), ids=SAVED)
def test_however_it_was_saved_a_table_gives_the_same_runs_and_space(name, data, choices, keep):
    found = study(data, name, keep=keep, **choices)
    assert [list(run.values()) for run in found.table.runs] == [row[1:4] for row in ROWS[1:]]
    assert found.table.y.tolist() == [row[4] for row in ROWS[1:]]
    assert found.space == study(as_text(ROWS)).space


def test_each_column_is_offered_a_role_and_a_range():
    shown = read(
        "No,Day,By,Gas,Dry,Heat,Layers,Dose,Same,Yield,Note\n"
        "1,2024-03-01,Ann,Ar,TRUE,20,2,0.001,7,41%,\n"
        "2,2024-03-01,Bo,He,FALSE,45,4,0.01,7,failed,cloudy\n"
        "3,2024-03-02,Cy,Ar,TRUE,80,2,0.003,7,58%,\n"
        "4,2024-03-02,Di,He,TRUE,35,6,1,7,52%,\n"
        "5,2024-03-02,Ed,He,TRUE,35,6,0.02,7,,\n"
    )
    assert {
        s.name: (s.role, s.low, s.high, s.step) for s in shown.settings if s.role != "unused"
    } == {
        "Gas": ("choice", None, None, None),
        "Dry": ("choice", None, None, None),
        "Heat": ("number", 20, 80, 5),
        "Layers": ("number", 2, 6, 1),
        "Dose": ("log", 0.001, 1, 0.001),
        "Yield": ("target", None, None, None),
    }
    assert shown.notes == ["3 runs have a result; 1 failed; 1 is to come."]
    assert [row["cells"][9] for row in shown.rows] == ["41", "failed", "58", "52", ""]


@pytest.mark.parametrize("unit", [1e-12, 1, 1e9])
def test_the_offered_range_holds_the_runs_in_any_unit(unit):
    x = np.random.default_rng(0).uniform(2, 7, 6) * unit
    offered = read(as_text([["x", "y"], *([value, 1.5] for value in x.tolist())])).settings[0]
    assert 0 <= x.min() - offered.low < offered.step > offered.high - x.max() >= 0
    assert 1_000 <= np.ptp(x) / offered.step < 10_000


def test_the_slices_start_within_the_ranges():
    found = started(ROWS, edits=[{"name": "Heat (°C)", "low": 85, "high": 120}])
    assert found.slices().more["at"][1] == 85


def test_another_result_is_not_offered_as_an_input_and_edits_win():
    text = "x,cost,yield\n1.5,7,3\n4,2,9\n2,8,4\n"
    assert [s.role for s in read(text, target="cost").settings] == ["number", "target", "unused"]
    assert [s.role for s in read(text, target="x").settings] == ["target", "number", "number"]
    edits = [{"name": "x", "high": 6, "step": None}, {"name": "cost", "role": "error"}]
    found = study(text.encode(), edits=edits)
    assert found.space == {"x": Real(1.5, 6)}
    assert found.table.y_variance.tolist() == [49, 4, 64]


def test_parts_with_one_total_are_a_mixture_until_one_is_left_out():
    data = b"a,b,c,y\n20,30.5,49.5,1\n40,10,50,5\n10,70.5,19.4,2\n70,20,10,8\n30,5,65.1,3\n"
    parts = {"a": (10, 70), "b": (5, 70.5), "c": (10, 65.1)}
    assert study(data).space == {"a + b + c": Mixture(parts, 100, step=0.1)}
    assert list(study(data, edits=[{"name": "c", "role": "unused"}]).space) == ["a", "b"]


def test_a_mixture_has_the_one_step_that_each_of_its_parts_shows():
    data = b"a,b,c,y\n20,30.5,49.5,1\n40,10,50,5\n10,70.5,19.5,2\n70,20,10,8\n30,5,65,3\n"
    for edits, step in [
        ([], 0.5),
        ([{"name": "b", "step": 5}], 5),
        ([{"name": "a", "step": None}], None),
    ]:
        shown = [setting.step for setting in read(data, edits=edits).settings[:3]]
        assert shown == [study(data, edits=edits).space["a + b + c"].step] * 3
        assert shown[0] == step
    both = read(data, edits=[{"name": "a", "step": 5}, {"name": "b", "step": 2}])
    assert "'a' and 'b' are parts of one total" in both.problem


@pytest.mark.parametrize(
    ("last", "cells", "target", "is_in_doubt"),
    [
        ("Yield", ["", "", "", "", ""], "Time", True),
        ("Yield", ["n.r.", "85.9", "n.r.", "n.r.", "n.r."], "Time", True),
        ("SD", [0.5, 0.7, 0.2, 0.4, 0.9], "Time", True),
        ("Stirred", ["yes", "no", "yes", "no", "no"], "Time", False),
        ("Yield", [0.5, 0.7, 0.2, 0.4, 0.9], "Yield", False),
    ],
)
def test_a_doubt_about_which_column_is_the_result_is_said(last, cells, target, is_in_doubt):
    rows = zip([20, 45, 80, 35, 60], [7.5, 2, 4, 9, 3], cells, strict=True)
    shown = read(as_text([["Temp", "Time", last], *rows]))
    roles = {setting.name: setting.role for setting in shown.settings}
    assert roles[target] == "target"
    assert (roles[last] == "unused") == is_in_doubt
    assert any(f"and not {last!r}" in note for note in shown.notes) == is_in_doubt


@pytest.mark.parametrize("text", ["T,y\n85 °C,1\n85 °C,4\n60 °C,2\n", "x,y\n1.5,4g\n7,2.5g\n"])
def test_numbers_with_a_unit_are_not_taken_for_choices(text):
    assert re.search("row 2.*A unit goes in the header", read(text).problem, re.S)


GAS = "Gas,x,y\nAr,1,2\nHe,5,3\nAr,2,7\nHe,9,4\nAr,3,1\nHe,4,1\n"


@pytest.mark.parametrize(
    ("text", "message", "remedy"),
    [
        ("é,y\n1,2\n".encode("cp1252"), "Choose its encoding", {"encoding": "cp1252"}),
        ("x;y\n1;1.250\n2;3\n", "Row 2, column 'y'.*decimal one, below", {"decimal": ","}),
        ('x,y\n1,"1,250.5"\n2,3.5\n', "row 2, column 'y'.*the decimal mark", {"decimal": "."}),
        (GAS + "Ar,6,lost\n", "row 8, column 'y' is 'lost'", {"failed": "Lost"}),
        (GAS + "AR,6,5\n", "Row 8, column 'Gas' is 'AR'", {"keep": True}),
        (GAS + "n/a,6,5\n", "Row 8, column 'Gas' is 'n/a'", {"keep": True}),
        (GAS + "Total,6,5\n", "row 8 .'Total'", {"keep": True}),
        (GAS + "Ar,rt,5\n", "row 8, column 'x' is 'rt'", {}),
        (GAS + "Ar,6,<0.1\n", "row 8, column 'y' is '<0.1' .a limit", {}),
        ("1,2\n3,4\n", "no header", {}),
        ("a,b\nup,down\nin,out\n", "No column is an input", {}),
        ("x,x,y\n1,2,3\n4,1,5\n", "could mean columns", {}),
        ("", "No header", {}),
    ],
)
def test_a_refusal_names_the_cell_and_the_control_that_helps(text, message, remedy):
    shown = read(text)
    assert re.search(message, shown.problem, re.S)
    assert not re.search(r"[a-z]=", shown.problem), "it names an option of Python's"
    assert shown.controls == list(remedy)
    if remedy:
        assert read(text, **remedy).problem == ""
    if "8" in message:
        assert [row["number"] for row in shown.rows if any(row["faults"])] == [8]


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ({"name": "x", "low": 12}, "'x' goes from 12 to 9"),
        ({"name": "x", "low": "1,000"}, "'x' needs a number in place of '1,000'"),
        ({"name": "x", "step": 20}, "'x' needs a step"),
        ({"name": "x", "role": "log", "low": 0}, "'x' is on a log scale"),
        ({"name": "x", "low": 100, "high": 900}, "far outside its limits"),
    ],
)
def test_a_range_that_cannot_be_is_named(edit, message):
    shown = read(GAS, edits=[edit])
    assert message in shown.problem
    assert [setting.fault for setting in shown.settings] == ["", shown.problem, ""]


def test_the_limits_are_those_that_the_page_states():
    def table(n, designs):
        return as_text([["x", "y"], *([i % designs / 2, i * i % 7] for i in range(n))])

    most = reading.MOST_DESIGNS
    assert read(table(2 * most, most)).problem == ""
    wide = [[*(f"x{j}" for j in range(reading.MOST_AXES + 1)), "y"]]
    wide += np.random.default_rng(0).random((3, len(wide[0]))).tolist()
    for data in (table(most + 1, most + 1), table(reading.MOST_ROWS + 1, 3), as_text(wide)):
        assert read(data).is_too_large
    stated = PAGE.read_text(encoding="utf-8").partition("## How large")[2].partition("##")[0]
    limits = most, reading.MOST_ROWS, reading.MOST_COLUMNS, reading.MOST_AXES
    assert re.findall(r"\d[\d,]*\d", stated)[:4] == [f"{limit:,}" for limit in limits]


def test_the_example_shows_what_the_page_says_of_it():
    found = campaign.Campaign("pasted cells", example().encode(), Choices(), "highest")
    assert found.outline()["notes"] == ["48 runs have a result; 1 is to come."]
    assert "It also beats linear regression" in found.check().lead
    *_, least = found.effects().table
    assert least[0] == "Stirring (rpm)", "the stirring does nothing"
    assert float(least[1].rstrip("%")) < 3


def test_a_slip_is_named_by_its_row_in_the_spreadsheet():
    rows = runs(24)
    rows[5][4], rows[9][4] = "", 10 * rows[9][4]
    assert f"row 12 ({rows[9][4]:g})" in started([["Trial 7"], [], *rows]).fit().notes[0]


@pytest.mark.parametrize("goal", ["highest", "learn"])
def test_the_code_repeats_the_page_and_keeps_hostile_text_as_text(goal, capsys):
    rows = hostile()
    rows[2][3], rows[3][3] = "failed", ""
    found = started(rows, goal)
    found.suggest(1)  # which must not change the next batch
    part = found.suggest(3)
    imports = [n for n in ast.walk(ast.parse(part.more)) if isinstance(n, ast.Import)]
    assert not imports
    assert "secret" not in part.more
    names = {}
    exec(part.more, names)
    assert names["names"] == HOSTILE_NAMES[:3]
    batch = [list(run.values()) for run in names["batch"]]
    assert [[a, float(b), float(c)] for a, b, c, *_ in part.table[1:]] == batch
    assert found.check().lead in capsys.readouterr().out.replace(".\n", ". ")
    assert rows[2][:3] not in batch

    header, *saved = csv.reader(io.StringIO(found.save(".csv").decode("utf-8-sig")))
    assert [name.removeprefix("'") for name in header] == rows[0]
    assert [[float(b), float(c)] for _, b, c, _, _ in saved] == [run[1:] for run in batch]
    assert not any(cell.startswith("=") for row in [header, *saved] for cell in row)
    sheet = load_workbook(io.BytesIO(found.save(".xlsx"))).active
    assert "f" not in {cell.data_type for row in sheet for cell in row}


def test_the_goal_decides_where_the_next_run_goes():
    heats = {
        goal: float(started(ROWS, goal).suggest(1).table[1][1]) for goal in ("highest", "lowest")
    }
    assert abs(heats["highest"] - 60) < 8 < 25 < 60 - heats["lowest"]


def test_a_small_space_gives_as_many_runs_as_it_has():
    part = started([["gas", "y"], *(["ABC"[i % 3], i * i % 7] for i in range(7))]).suggest(24)
    assert sorted(part.table[1:]) == [["A"], ["B"], ["C"]]
    assert "leave no more" in part.notes[0]


def test_dragging_one_part_of_a_mixture_moves_the_others():
    parts = np.random.default_rng(0).multinomial(100, [0.3, 0.3, 0.4], 12)
    found = started([["a", "b", "c", "y"], *([*row, row[0] + row[1] ** 2 / 20] for row in parts)])
    first = found.slices()
    moved = found.slices(first.more["at"].tolist(), [[0, int(parts[:, 0].max())]])
    assert moved.more["at"][0] == parts[:, 0].max() != first.more["at"][0]
    assert moved.more["at"].sum() == 100


@pytest.mark.parametrize(
    "body", [[], [[1, 5], [2.5, 5], [4, 6]], [[x, 5] for x in range(0, 40, 5)]]
)
def test_a_table_too_small_for_a_model_still_gets_its_next_runs(body):
    found = started([["x", "y"], *body], edits=[{"name": "x", "low": 0, "high": 40}])
    part = found.suggest(3)
    assert not found.outline()["has_model"]
    assert "just spread" in part.lead
    names = {}
    exec(part.more, names)
    assert [float(row[0]) for row in part.table[1:]] == pytest.approx(
        [r["x"] for r in names["batch"]]
    )

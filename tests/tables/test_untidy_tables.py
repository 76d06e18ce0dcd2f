"""Tables as people keep them: each is read rightly, or the row or cell at fault is named."""

import pickle
import re
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from openpyxl import Workbook, load_workbook

from gpcore import Category, Optimizer, read_experiments
from gpcore.space.variables import Label

pytestmark = pytest.mark.filterwarnings("error::UserWarning")
RUNS = "DMF,20,41\nTHF,45,63\nDMF,31,50\n"
HEADER = "solvent,temp,yield\n"


@pytest.fixture
def text(tmp_path):
    def read(content, target="yield", **options):
        (tmp_path / "runs.csv").write_text(content, encoding="utf-8")
        return read_experiments(tmp_path / "runs.csv", target, **options)

    return read


@pytest.fixture
def sheet(tmp_path):
    """Rows as a workbook. `stored` rewrites its XML, to hold what another program would store."""

    def read(rows, formats=(), merged=(), cells=(), stored=(), **options):
        book, path = Workbook(), tmp_path / "runs.xlsx"
        for row in rows:
            book.active.append(row)
        for place, number_format in dict(formats).items():
            book.active[place].number_format = number_format
        for place, value in dict(cells).items():
            book.active[place] = value
        for span in merged:
            book.active.merge_cells(span)
        book.save(path)
        with zipfile.ZipFile(path) as archive:
            parts = {name: archive.read(name).decode() for name in archive.namelist()}
        with zipfile.ZipFile(path, "w") as archive:
            for name, part in parts.items():
                for old, new in dict(stored).items():
                    part = re.sub(old, new, part)
                archive.writestr(name, part)
        return read_experiments(path, "yield", **options)

    return read


@pytest.mark.parametrize(
    ("number_format", "shown"),
    [
        *((f, 45) for f in ["0%", "0\\ %", '0.0" "%', "%0", "0\u00a0%", "0.%", "[Red]?.??_ %;-0%"]),
        *((f, 0.45) for f in ['0.00"%"', "0.00\\%", '0.00" 0% RH"', "0.00_%", "General"]),
    ],
)
def test_a_format_scales_a_number_only_if_the_spreadsheet_does(sheet, number_format, shown):
    assert sheet([["x", "yield"], [1, 0.45]], {"B2": number_format}).y.tolist() == [shown]


def test_a_workbooks_numbers_have_no_decimal_mark_to_dispute(sheet):
    assert sheet([["x", "yield"], [1.5, 1.125], [2.5, "6,5"]]).y.tolist() == [1.125, 6.5]


@pytest.mark.parametrize(
    "run",
    ["DMF,rt,failed", "GBL,reflux,trace", "GBL,rt,", "GBL,rt,n.d.", "GBL,rt,NA", "THF,few K,"],
)
def test_a_first_run_of_words_is_not_taken_for_units(text, run):
    with pytest.raises(ValueError, match="row 2, column 'temp' is"):
        text(f"{HEADER}{run}\n{RUNS}", categories="solvent", blank="pending")


@pytest.mark.parametrize(
    "units", ["-,℃,%", ",deg C,mg per plate", "name,(set),(isolated)", ",,wet", ",-,-"]
)
def test_what_is_skipped_is_listed(text, units):
    table = text(f"Trial 7\n{HEADER}{units}\n{RUNS}", categories="solvent")
    assert table.y.tolist() == [41, 63, 50]
    assert table.skipped == ("row 1 (Trial 7)", f"row 3 ({units.strip(',').replace(',', ', ')})")
    assert "Trial 7" in repr(table)


def test_other_sheets_unnamed_columns_and_an_index_are_listed(tmp_path):
    frame = pd.DataFrame({"x": [1, 5], "y": [2, 3]})
    with pd.ExcelWriter(path := tmp_path / "a.xlsx") as writer:
        frame.to_excel(writer, sheet_name="March")
        frame.to_excel(writer, sheet_name="April")
    assert read_experiments(path, "y", ["x"]).skipped == ("column 1 (no name)", "sheet 'April'")
    assert read_experiments(frame.rename_axis("pH"), "y").skipped == ("the index 'pH'",)
    with pytest.raises(ValueError, match=r"no sheet 2. There are \['March', 'April'\]"):
        read_experiments(path, "y", sheet=2)


@pytest.mark.parametrize(
    "label",
    ["Average (n=3)", "Mean ± SD", "avg. of 3", "Overall mean", "Std. error", "平均（n=3）"],
)
@pytest.mark.parametrize("options", [{"categories": "solvent"}, {"inputs": "temp"}])
def test_a_summary_is_refused_however_it_is_labelled(text, label, options):
    with pytest.raises(ValueError, match=re.escape(f"row 5 ({label!r})")):
        text(f"{HEADER}{RUNS}{label},7,9\n", **options)


def test_a_summary_is_known_by_its_arithmetic(text, sheet):
    groups = "A,20,41\nA,30,44\nMean,25,42.5\nB,40,50\nB,50,70\nMean,45,60\n"
    with pytest.raises(ValueError, match=r"row 4 \('Mean'\), row 7"):
        text(HEADER + groups, categories="solvent")
    with pytest.raises(ValueError, match=r"row 5 \(32, 51.3\) is the mean.*move it"):
        text(f"{HEADER}{RUNS},32,51.3\n", inputs="temp")
    assert len(text(f"{HEADER},32,51.3\n{RUNS}", inputs="temp").y) == 4
    with pytest.raises(ValueError, match=r"relabel row 5 \('Max'\)"):
        text(f"{HEADER}{RUNS}Max,45,63\n", inputs="temp")
    with pytest.raises(ValueError, match=r"row 4, column 'yield' is =SUM.*a summary"):
        sheet([["x", "yield"], [1, 2], [3, 5], [9, "=SUM(B$2:B3)"]], stored={"<v ?/>": "<v>7</v>"})


def test_a_summarys_word_may_be_a_choice(text):
    assert len(text("pool,yield\nmax,1\ncls,2\nsum,7\nmean,4\ncls,9\n", categories="pool").y) == 5
    space = {"solvent": Category(["DMF", "THF", "Total"]), "temp": (0, 100)}
    assert len(text(f"{HEADER}{RUNS}Total,7,9\n", inputs=space).y) == 4


def test_a_formula_counts_only_once_it_has_been_calculated(sheet):
    rows, empty = [["x", "yield"], [1, 2], [3, "=A3-3"]], "<v ?/>|<v></v>"
    for by_a_script in ({}, {empty: "<v>0</v>"}):
        with pytest.raises(ValueError, match="row 3, column 'yield' is =A3-3, never calculated"):
            sheet(rows, stored=by_a_script, blank="pending")
    assert sheet(rows, stored={empty: "<v>0</v>", 'fullCalcOnLoad="1"': ""}).y.tolist() == [2, 0]
    shows_nothing = {'<c r="B3"': '<c r="B3" t="str"'}
    assert sheet(rows, stored=shows_nothing, blank="pending").pending == [{"x": 3}]
    with pytest.raises(ValueError, match="row 2, column 'gas' is =C1, never calculated"):
        sheet([["gas", "yield"], ["=C1", 2]], categories="gas")


def calculated(*values):
    """What a spreadsheet stores for a workbook's formulas, in their order."""
    values = iter(values)

    def store(formula):
        value = next(values)
        return (' t="e"' if "#" in str(value) else "") + f"{formula[1]}<v>{value}</v>"

    return {"(><f>[^<]*</f>)(<v ?/>|<v></v>)": store, 'fullCalcOnLoad="1"': ""}


@pytest.mark.parametrize(
    ("formula", "shown"),
    [
        ("=100*$C{0}/A{0}", 0),
        ("=A{0}/C{0}", "#DIV/0!"),
        ("=IFERROR(A{0}/C{0},0)", 0),
        ("=SUM(C{0}:D{0})", 0),
        ("=Runs[[#This Row],[mass]]*2", 0),
    ],
)
def test_a_result_filled_down_ahead_of_the_work_is_pending(sheet, formula, shown):
    rows = [["x", "yield", "mass", "more"], [1, "", 5], [2, "", 0], [3, ""], [None, ""]]
    for i, row in enumerate(rows[1:], start=2):
        row[1] = formula.format(i)
    options = {"stored": calculated(7, 0, shown, shown), "inputs": ["x"]}
    table = sheet(rows, blank="pending", **options)
    assert (table.y.tolist(), table.pending) == ([7, 0], [{"x": 3}])
    with pytest.raises(ValueError, match=r"row 4, column 'yield'(?s:.*)formula of empty cells"):
        sheet(rows, **options | {"stored": calculated(7, 0, shown, shown)})


def test_a_number_worked_out_from_an_empty_cell_is_no_result(sheet):
    header, options = ["x", "yield", "net", "gross", "tare"], {"inputs": "x", "blank": "pending"}
    rows = [header, [1, "=C2*10", "=D2-E2", None, 4]]
    with pytest.raises(ValueError, match=r"row 2, column 'yield' is =C2\*10, which uses an empty"):
        sheet(rows, stored=calculated(-40, -4), **options)
    for formula in ['=IF(D2="",E2,D2)', "=SUM(C2:E2)", "=E2+Other!D2"]:
        rows = [header, [1, formula, None, None, 4]]
        assert sheet(rows, stored=calculated(4), **options).y.tolist() == [4]


def test_a_strict_workbook_says_how_to_save_it(sheet):
    strict = {
        "schemas.openxmlformats.org/spreadsheetml/2006": "purl.oclc.org/ooxml/spreadsheetml",
        "schemas.openxmlformats.org/officeDocument/2006": "purl.oclc.org/ooxml/officeDocument",
    }
    message = r"Strict Open XML format: save it .*Excel Workbook"
    with pytest.warns(match="invalid specification"), pytest.raises(ValueError, match=message):
        sheet([["x", "yield"], [1, 2]], stored=strict)


@pytest.mark.parametrize("error", ["#N/A", "#REF!", "#NAME?", "#WERT!", "#####", "Err:502"])
def test_an_error_is_no_choice(text, sheet, error):
    message = re.escape(f"row 3, column 'gas' is {error!r}")
    with pytest.raises(ValueError, match=message):
        text(f"gas,yield\n#1,1\n{error},2\n", categories="gas")
    with pytest.raises(ValueError, match=message):
        sheet([["gas", "yield"], ["#FF0000", 1], [error, 2]], categories="gas")


def test_a_choice_that_may_stand_for_none_is_named(text):
    with pytest.raises(ValueError, match="row 3, column 'gas' is 'n/a'"):
        text("gas,yield\nAr,1\nn/a,2\n", categories="gas")
    assert len(text("gas,yield\nAr,1\nn/a,2\n", inputs={"gas": Category(["Ar", "n/a"])}).y) == 2


@pytest.mark.parametrize("inputs", [None, ["temp"]])
def test_results_side_by_side_are_never_lost(text, sheet, tmp_path, inputs):
    message = "column 3 has values but no name.* more values of 'yield'.* its own row"
    with pytest.raises(ValueError, match=message):
        sheet([["temp", "yield"], [20, 41, 42, 40]], merged=["B1:D1"], inputs=inputs)
    with pytest.raises(ValueError, match=message):
        text("temp,yield,,\n20,41,42,40\n", inputs=inputs)
    with pytest.raises(ValueError, match=message):
        read_experiments(pd.read_csv(tmp_path / "runs.csv"), "yield", inputs)


def test_another_result_is_not_silently_an_input(text):
    with pytest.raises(ValueError, match="'yield 2' seems to be a result"):
        text("temp,yield 1,yield 2\n20,41,42\n", "yield 1")


@pytest.mark.parametrize(("header", "target"), [("V1,V2,V3", "V3"), ("x1,x2,x0", "x0")])
def test_columns_that_are_all_numbered_alike_are_inputs(text, header, target):
    assert text(f"{header}\n20,1.5,41\n30,0.5,42\n", target).X.tolist() == [[20, 1.5], [30, 0.5]]


def test_runs_may_share_a_merged_setting_but_not_a_result(sheet):
    rows = [["x", "yield"], [20, 41], [None, 42], [30, None]]
    assert sheet(rows[:3], merged=["A2:A3"]).X.tolist() == [[20], [20]]
    with pytest.raises(ValueError, match="row 4, column 'yield' is merged"):
        sheet(rows, merged=["A2:A3", "B3:B4"], blank="pending")


def test_a_cell_in_the_far_corner_is_passed_over_or_named(sheet):
    rows = [["x", "yield"], [20, 41]]
    assert sheet(rows, cells={"XFD1048576": " "}).runs == [{"x": 20}]
    with pytest.raises(ValueError, match=r"column 16384 has values but no name.* row 1048576"):
        sheet(rows, cells={"XFD1048576": "q"})


@pytest.mark.parametrize(
    ("content", "target", "message"),
    [
        (RUNS, "yield", "no header, since row 1 .* add a first row"),
        ("20,41\n45,63\n", "yield", "no header, since row 1"),
        ("temp,Results,\n,yield,purity\n20,41,9\n", "yield", "on two rows, row 2 .* and row 1"),
        ("temp,Result\n,yield\n20,41\n", "yield", "on two rows, row 1 .* and row 2"),
        ("Oven,Isolated\ntemp,yield\n20,41\n", "Isolated yield", "on two rows"),
        ("temp,yield,\n,mean,sd\n20,41,2\n", "yield", "on two rows"),
        ("temp,yield\nset,isolated\n20,41\n", "yield", "header's second row, put them in brackets"),
        ("temp,yield\n20,<0.1\n30,4\n", "yield", r"'<0.1' \(a limit.* best estimate[^\n]*$"),
        ("temp,yield\n20,> 99%\n30,4%\n", "yield", "'> 99%' .a limit"),
    ],
)
def test_the_advice_fits_the_cause(text, content, target, message):
    with pytest.raises(ValueError, match=message):
        text(content, target)


def test_numeric_labels_stay_labels_and_equal_their_numbers(text, tmp_path):
    table = text("catalyst,temp,yield\n1,20,41\n2.5,45,63\n007,31,50\n", categories="catalyst")
    runs = pickle.loads(pickle.dumps(table)).runs
    assert [run["catalyst"] for run in runs] == [1, 2.5, "007"]
    assert all(isinstance(r["catalyst"], Label) and type(r["temp"]) is float for r in runs)
    Optimizer({"catalyst": Category([1, 2.5, "007"]), "temp": (0, 50)}).tell(runs, table.y)
    saved = table.save_suggestions(tmp_path / "next.xlsx", runs)
    assert [row[0] for row in load_workbook(saved).active.values] == ["catalyst", 1, 2.5, "007"]


def test_the_widest_table_is_read_and_a_wider_or_larger_one_is_refused(text):
    def wide(d):
        return "yield," + ",".join(f"x{j}" for j in range(1, d)) + "\n" + "1," * d

    assert text(wide(2_000)).X.shape == (1, 1_999)
    for title in ("", "Trial 7\n"):
        with pytest.raises(ValueError, match="columns: the limit is 2,000"):
            text(title + wide(2_001))
    with pytest.raises(ValueError, match="cells: the limit is 2,000,000"):
        read_experiments(pd.DataFrame(np.ones((2_000, 1_500))), 0)


def test_a_table_pickled_by_an_earlier_release_opens_and_saves(tmp_path):
    table = pickle.loads((Path(__file__).parent / "table-9845d9d.pickle").read_bytes())
    assert (table.runs, table.skipped) == ([{"Salt": 4.5, "Gas": "Ar"}], ())
    saved = table.save_suggestions(tmp_path / "next.csv", table.pending)
    assert saved.read_text("utf-8-sig").splitlines()[1:] == ['"";"";"w/w";"g"', ";He;10%;"]


def test_a_table_pickled_by_version_0_2_keeps_its_per_cents_and_truths(tmp_path):
    table = pickle.loads((Path(__file__).parent / "table-76c4d8e.pickle").read_bytes())
    saved = table.save_suggestions(
        tmp_path / "next.csv", [*table.pending, {"Salt": 5 / 7, "Dry": 1}]
    )
    assert saved.read_text("utf-8-sig").splitlines()[1:] == ["10%;FALSE;", "0,7143%;TRUE;"]


def test_a_row_of_types_is_skipped(text):
    assert text("No,x,yield\nTYPE,DATA,DATA\n0,2,3\n").runs == [{"No": 0, "x": 2}]

"""A table as the whole state of a campaign: choices, pending and failed runs, and saved batches."""

import sys
import warnings
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from openpyxl import Workbook, load_workbook

from gpcore import Category, Mixture, Optimizer, Real, fit, read_experiments
from gpcore.tables.lookalikes import constant_sums

pytestmark = pytest.mark.filterwarnings("error::UserWarning")
SAVED_BY_THE_FIRST_RELEASE = Path(__file__).parents[1] / "released" / "saved-batch.csv"
CAMPAIGN = "Gas,pH,Yield,SD\nAr,6.5,61,2\n He ,7,FAILED,\nAr,8,,\nN2,5,40,0.5\n"


@pytest.fixture
def read(tmp_path):
    def read(text, target="Yield", **options):
        path = tmp_path / "runs.csv"
        path.write_bytes(text.encode(options.get("encoding", "utf-8")))
        return read_experiments(path, target, **options)

    return read


def workbook(path, rows, formats=()):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    for cell, number_format in dict(formats).items():
        book.active[cell].number_format = number_format
    book.save(path)
    return path


def warned(frame):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        read_experiments(frame.assign(y=1.0), "y", list(frame))
    assert all(warning.filename == __file__ for warning in caught)
    return [str(warning.message) for warning in caught]


def test_finished_failed_and_pending_runs(read):
    table = read(CAMPAIGN, categories=["gas"], blank="pending", y_std="sd")
    assert table.runs == [{"Gas": "Ar", "pH": 6.5}, {"Gas": "He", "pH": 7}, {"Gas": "N2", "pH": 5}]
    np.testing.assert_array_equal(table.y, [61, np.nan, 40])
    assert table.y_variance.tolist() == [4, 0, 0.25]
    assert table.pending == [{"Gas": "Ar", "pH": 8}]
    assert table.row_numbers == (2, 3, 5)
    assert repr(table).startswith("Experiments(n=3, failed=1, pending=1,")
    assert np.isnan(read("x,Yield\n1,失敗\n", failed="失敗").y).all()


def test_the_word_pending_marks_a_pending_run(read):
    text = "Trial 7\n\nx,Yield\n1, PENDING\n\n2,5\n3,\n"
    table = read(text, blank="pending")
    assert (table.pending, table.row_numbers) == ([{"x": 1}, {"x": 3}], (6,))
    with pytest.raises(
        ValueError, match=r'row 4, column .Yield. is .PENDING(?s:.*)blank="pending"'
    ):
        read(text)


def test_a_choice_is_a_number_or_a_truth_where_it_can_be(read):
    table = read("c;Yield\n1;1\n1,0;2,5\n0,5;3\n007;4\nnone;5\nTRUE;6\n", categories="c")
    assert [repr(run["c"]) for run in table.runs] == ["1", "1", "0.5", "'007'", "'none'", "True"]


def test_a_space_gives_the_inputs_their_spelling_and_choices(read):
    space = {"gas": Category(["Co", "CO", "Ar", "1"]), "mix": Mixture({"A": (0, 1), "B": (0, 1)})}
    text = "a,b,Gas,Note,Yield\n0,1,CO,x,1\n1,0,Co,,2\n.5,.5,ａｒ,,3\n.2,.8,1,,4\n"
    table = read(text, inputs=space)
    assert table.runs[0] == {"gas": "CO", "A": 0, "B": 1}
    assert [run["gas"] for run in table.runs] == ["CO", "Co", "Ar", "1"]
    with pytest.raises(ValueError, match="row 4, column 'Gas' is 'Xe', and its choices are"):
        read(text.replace("ａｒ", "Xe"), inputs=space)


def test_choices_that_differ_only_in_case_stop_the_reading_until_they_are_listed(read):
    text = "Gas,Yield\nCO,1\nCo,2\n"
    with pytest.raises(ValueError, match=r"row 3, column 'Gas' is 'Co', and .* 'CO'.* Category"):
        read(text, categories="Gas")
    assert read(text, inputs={"Gas": Category(["Co", "CO"])}).X.tolist() == [["CO"], ["Co"]]


def test_an_accent_typed_in_two_ways_is_one_choice(read):
    table = read("Gas,Yield\nN\u00e9on,1\nNe\u0301on,2\n", categories="Gas")
    assert table.X.tolist() == [["Néon"]] * 2


def test_a_note_of_several_lines_is_no_stray_quote(read):
    table = read('x,Yield,Note\n1,2,"dark, thick,\nslow, by 5 min"\n3,4,5" pipe\n', inputs="x")
    assert table.y.tolist() == [2, 4]


def test_summary_rows_are_named(read):
    runs = "Run,x,Yield\n1,20,1\n2,40,2\n"
    with pytest.raises(ValueError, match=r"row 4 \('Average'\), row 5 \('SD'\)"):
        read(runs + "Average,30,1.5\nSD,14,0.7\n3,50,2\n", inputs="x")
    with pytest.raises(ValueError, match=r"row 4 \('Mean'\)"):
        read(runs + "Mean,30,1.5\n", categories="Run")
    assert len(read("By,x,Yield,Look\nMax,1,2,average\nMax,3,4,good\n", inputs="x").y) == 2


def test_a_column_that_numbers_the_runs_is_named():
    frame = pd.DataFrame(
        {"No": [3, 1, 2, 6, 4], "heat": [10, 20, 30, 40, 50], "n": [1, 2, 3, 4, 4]}
    )
    with pytest.raises(ValueError, match=r"^'No' seems to number the runs.*inputs="):
        read_experiments(frame.assign(y=1.0), "y")
    assert warned(frame) == []


@pytest.mark.parametrize("seed", range(10))
def test_undeclared_mixtures_are_named_and_nothing_else_is(seed):
    rng = np.random.default_rng(seed)
    blend = pd.DataFrame({"resin": rng.uniform(40, 70, 16), "additive": rng.uniform(0.1, 0.9, 16)})
    blend["filler"] = 100 - blend.sum(axis=1) + rng.uniform(-0.05, 0.04, 16)
    eight = pd.DataFrame(rng.dirichlet(np.ones(8), 16).round(2), columns=list("abcdefgh"))
    solvents = pd.get_dummies(np.resize(["DMF", "DMSO", "GBL"], 16))
    free = pd.DataFrame({"heat": rng.uniform(300, 305, 16), "dose": rng.random(16)})
    for groups in ([], [blend], [eight], [blend, solvents]):
        messages = warned(pd.concat([free, *groups], axis=1))
        assert {m.split(" always")[0] for m in messages} == {str(list(g)) for g in groups}
    blend["y"], parts = 1.0, dict.fromkeys(blend, (0, 100))
    for inputs in (None, parts):  # free variables would break the total
        with pytest.raises(ValueError, match=r"'filler'\] always add up to about 100.*Mixture"):
            read_experiments(blend, "y", inputs)
    assert len(read_experiments(blend, "y", {"blend": Mixture(parts, 100)}).y) == 16


@pytest.mark.parametrize("n", [4, 5, 6])
def test_a_first_batch_is_a_mixture_only_if_its_sums_agree_closely(n):
    rng = np.random.default_rng(n)
    assert not any(list(constant_sums(rng.uniform(20, 80, (n, 6)))) for _ in range(200))
    (group,) = constant_sums(rng.dirichlet(np.ones(3), n).round(3))
    assert group.tolist() == [0, 1, 2]


@pytest.mark.parametrize(
    ("cells", "limits", "message"),
    [
        ("20% 80% 35%", (0, 1), "in per cent.* give them as 0 to 100"),
        ("0% 1% 15% 40%", (0, 1), "in per cent"),
        ("0 20 80", (0, 1), "from 20 to 80, far outside its limits of 0 to 1.*same units"),
        ("0.2 0.8", (10, 90), "far outside"),
        ("293 353", (20, 80), "far outside"),
        ("-900 -400", (-9, -1), "far outside"),
        ("0.2% 0.8% 1.5%", (0, 1), None),
        ("20 80", (85, 86), None),
        ("20 80", (48, 52), None),
        ("5 80", (1, 6), None),
        ("20 20", (100, 200), None),
        ("0 0", (1, 5), None),
        ("200 800", (25, 25), None),
    ],
)
def test_runs_in_other_units_than_their_limits_are_refused(read, cells, limits, message):
    text = "x,Yield\n" + "".join(f"{cell},{i * i}\n" for i, cell in enumerate(cells.split()))
    if message:
        with pytest.raises(ValueError, match=f"'x'.*{message}"):
            read(text, inputs={"x": limits})
    else:
        assert len(read(text, inputs={"x": limits}).y) == len(cells.split())


def test_the_optimiser_too_refuses_runs_in_other_units(read):
    table, opt = read("x,Yield\n20%,1\n80%,2\n"), Optimizer({"x": Real(0, 1)})
    opt.tell(table.runs, table.y)
    with pytest.raises(ValueError, match="'x' go from 20 to 80, far outside"):
        opt.ask()


@pytest.mark.parametrize("declared", [True, False])
def test_a_batch_is_saved_with_the_digits_that_each_range_can_use(read, tmp_path, declared):
    space = {
        "a": Real(20, 80),
        "b": Real(1000, 1000.5),
        "c": Real(1e-6, 1, log=True),
        "d": Real(0, 2000, step=0.0001),
    }
    text = "a,b,c,d,Yield\n20,1000,1,0,1\n66.66666666666667,1000.5,0.1,2000,2\n"
    table = read(text, inputs=space if declared else list(space))
    runs = [[140 / 3, 1000 + 1 / 3, 1e-5 / 3, 1234.5678], [200 / 3, 1000, 1, 0]]
    runs = [dict(zip(space, run, strict=True)) for run in runs]
    assert table.save_suggestions(tmp_path / "next.csv", runs).read_text().split()[1:] == [
        "46.67,1000.3333,3.333e-06,1234.5678,",
        "66.66666666666667,1000,1,0,",
    ]


def test_a_rounded_mixture_keeps_its_total_and_its_limits(read, tmp_path):
    parts = {"a": (40, 70), "b": (0, 60), "c": (0.1, 0.9)}
    space = {"blend": Mixture(parts, 100)}
    table = read("a,b,c,Yield\n", inputs=space, blank="pending")
    saved = table.save_suggestions(tmp_path / "next.csv", Optimizer(space, seed=0).ask(40))
    assert max(map(len, saved.read_text().replace("\n", ",").split(",")[4:])) <= 7
    runs = pd.read_csv(saved)[list(parts)]
    np.testing.assert_allclose(runs.sum(axis=1), 100, rtol=1e-12)
    assert all(runs[part].between(*limits).all() for part, limits in parts.items())


def test_a_trace_of_one_part_leaves_no_rounding_error_in_the_file(read, tmp_path):
    space = {"blend": Mixture(dict.fromkeys("abc", (0, 1)))}
    table, trace = read("a,b,c,Yield\n", inputs=space, blank="pending"), 2.97708123456e-05
    saved = table.save_suggestions(tmp_path / "next.csv", {"a": 1 - trace, "b": 0, "c": trace})
    assert saved.read_text().splitlines()[1] == "1,0,0,"


def test_a_header_alone_starts_a_campaign_in_any_form(read, tmp_path):
    space = {"x": Real(0, 1), "gas": Category(["Ar", "He"])}
    options = {"inputs": space, "blank": "pending", "y_std": "SD"}
    book = workbook(tmp_path / "a.xlsx", [["x", "gas", "Yield", "SD"]])
    for table in (read("x,gas,Yield,SD", **options), read_experiments(book, "Yield", **options)):
        for runs in (table.runs, table.X, pd.DataFrame(table.runs)):
            opt = Optimizer(space)
            opt.tell(runs, table.y, table.y_variance)
            assert len(opt.ask(2, pending=table.pending)) == 2
            for bounds in (space, None):
                with pytest.raises(ValueError, match="at least one observation"):
                    fit(runs, table.y, bounds=bounds)


def test_a_batch_is_saved_in_the_tables_own_format(read, tmp_path):
    text = "溶媒;Dry;Salt;Yield\n;;w/w;g\n水;TRUE;4,5%;1\n油;FALSE;10%;2\n"
    options = {"categories": "溶媒", "encoding": "cp932", "blank": "pending"}
    table = read(text, **options)
    assert table.runs[0] == {"溶媒": "水", "Dry": 1, "Salt": 4.5}
    batch = [{"Salt": 0.3, "Dry": 0, "溶媒": "=油;"}]
    path = table.save_suggestions(tmp_path / "next.csv", batch)
    assert path.read_text("cp932").splitlines()[1:] == [
        '"";"";"w/w";"g"',
        '"\'=油;";FALSE;0,3%;',
    ]
    assert read_experiments(path, "Yield", **options).pending == batch


def test_dummies_from_pandas_are_read_and_saved(tmp_path):
    frame = pd.get_dummies(pd.DataFrame({"gas": ["Ar", "He"], "y": [1, 2]}))
    table = read_experiments(frame, "y")
    assert table.X.tolist() == [[1, 0], [0, 1]]
    assert table.save_suggestions(tmp_path / "a.csv", [0, 1]).read_text().endswith(",False,True\n")
    with pytest.raises(ValueError, match=r"'gas_Ar' is true or false, so it cannot be 0\.4"):
        table.save_suggestions(tmp_path / "b.csv", [0.4, 0.6])


def test_runs_are_saved_by_name(read, tmp_path):
    table, path = read("a,b,Yield\n1,2,3\n"), tmp_path / "next.csv"
    for run, message in [
        ({"a": 1}, r"no value for \['b'\]"),
        ({"a": 1, "b": 2, "c": 3}, "no column 'c'"),
        ({"a": 1, "b": np.nan}, "b contains NaN"),
    ]:
        with pytest.raises(ValueError, match=message):
            table.save_suggestions(path, run)
    assert not path.exists()
    for runs in ({"b": 5, "a": 4}, pd.DataFrame({"B": [5], "A": [4], "predicted": [9]})):
        assert table.save_suggestions(path, runs).read_text().endswith("\n4,5,\n")


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "UTF8", "utf-8-sig"])
def test_an_encoding_is_read_when_named(read, encoding):
    assert read("°C\tYield\r\n1\t2\r\n", encoding=encoding).input_names == ["°C"]


@pytest.mark.parametrize("decimal", [None, ","])
def test_a_workbook_is_read_as_it_is_shown(tmp_path, decimal):
    rows = [[], ["Trial 7"], ["Gas", "Salt", "Dry", "Yield"], ["NA", 0.07, True, 1.125]]
    rows += [[], ["He", 0.455, False, None], ["He", "5%", False, "1000"]]
    path = workbook(tmp_path / "a.xlsx", rows, {"B4": "0%", "B6": "0.0%", "D4": '0.0"%"'})
    table = read_experiments(path, "yield", categories="gas", blank="pending", decimal=decimal)
    assert table.runs[0] == {"Gas": "NA", "Salt": 7, "Dry": 1}
    assert table.y.tolist() == [1.125, 1000]
    assert table.pending == [{"Gas": "He", "Salt": 45.5, "Dry": 0}]

    saved = table.save_suggestions(tmp_path / "next.xlsx", table.pending)
    assert list(load_workbook(saved).active.values)[1] == ("He", 0.455, False, None)
    again = read_experiments(saved, "yield", categories="gas", blank="pending", sheet="Sheet")
    assert again.pending == table.pending
    assert table.save_suggestions(saved, table.pending) == saved
    assert table.save_suggestions(saved, table.runs).name == "next-2.xlsx"


def test_another_sheet_is_offered(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "a.xlsx") as writer:
        pd.DataFrame({"Trial 7": []}).to_excel(writer, sheet_name="Notes")
        pd.DataFrame({"x": [1], "y": [2]}).to_excel(writer, sheet_name="Runs", index=False)
    with pytest.raises(ValueError, match=r"sheet=0 has no 'y'. There are \['Notes', 'Runs'\]"):
        read_experiments(path, "y")
    assert read_experiments(path, "y", sheet=1).runs == [{"x": 1}]


def test_a_hidden_sheet_is_read_only_by_name(tmp_path):
    book = load_workbook(workbook(tmp_path / "a.xlsx", [["x", "y"], [1, 2]]))
    book.active.sheet_state, book.active = "hidden", book.create_sheet("Runs")
    for row in (["x", "y"], [3, 4]):
        book.active.append(row)
    book.save(path := tmp_path / "a.xlsx")
    table = read_experiments(path, "y")
    assert (table.runs, table.skipped) == ([{"x": 3}], ("sheet 'Sheet'",))
    assert read_experiments(path, "y", sheet="Sheet").runs == [{"x": 1}]


def test_without_openpyxl_a_workbook_asks_for_it(read, tmp_path, monkeypatch):
    path, table = workbook(tmp_path / "a.xlsx", [["x", "y"], [1, 2]]), read("x,Yield\n1,2\n")
    monkeypatch.setitem(sys.modules, "openpyxl", None)
    for action in (lambda: read_experiments(path, "y"), lambda: table.save_suggestions(path, [1])):
        with pytest.raises(ModuleNotFoundError, match="pip install openpyxl, or use a"):
            action()


def test_a_workbook_that_cannot_be_read_says_why(tmp_path):
    path = workbook(tmp_path / "a.xlsx", [[], ["x", "y"], [1, 2], [3, "#DIV/0!"]])
    with pytest.raises(ValueError, match="row 4, column 'y' is '#DIV/0!'"):
        read_experiments(path, "y", blank="pending")
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet2.xml", " " * 10_000_000)
    with pytest.raises(ValueError, match=r"unpacked, .* limit is 10,000,000"):
        read_experiments(path, "y")
    path.write_text("x,y\n1,2\n")
    with pytest.raises(ValueError, match="not a workbook"):
        read_experiments(path, "y")


def test_a_batch_saved_by_the_first_release_opens_and_is_saved_alike(tmp_path):
    inputs = ["=resin", "Oven, °C"]
    table = read_experiments(SAVED_BY_THE_FIRST_RELEASE, "Yield", inputs, blank="pending")
    rows = [list(run.values()) for run in table.pending]
    assert rows == [[0.3, 180], [0.333333333333333, -2.5e-7]]
    saved = table.save_suggestions(tmp_path / "next.csv", rows)
    assert saved.read_bytes() == SAVED_BY_THE_FIRST_RELEASE.read_bytes()


def test_a_campaign_lives_in_its_file_from_the_header_on(tmp_path):
    space = {
        "dose": Real(1e-6, 1, step=1e-6, log=True),
        "gas": Category(["Ar", 2]),
        "blend": Mixture({"resin": (40, 70), "filler": (0, 60), "wax": (0.1, 0.9)}, 100, step=0.1),
    }
    path, asked = tmp_path / "runs.csv", []
    path.write_text("gas;dose;resin;filler;wax;y\n")
    for _ in range(4):
        table = read_experiments(path, "y", space, blank="pending")
        assert sorted(map(str, table.runs + table.pending)) == sorted(map(str, asked))
        opt = Optimizer(space, n_initial=5, seed=0)
        opt.tell(table.runs, table.y)
        batch = opt.ask(4, pending=table.pending)
        # Arbitrary failures pass for noise, under which only a run with a result may be repeated.
        failed = [run for run, y in zip(table.runs, table.y, strict=True) if np.isnan(y)]
        assert len(set(map(str, batch)) - set(map(str, failed + table.pending))) == 4
        asked += batch
        rows = table.save_suggestions(tmp_path / "next.csv", batch).read_text().splitlines()[1:]
        results = [round(batch[0]["resin"]), round(batch[1]["resin"]), "failed", ""]
        with path.open("a") as file:
            file.writelines(f"{row}{y}\n" for row, y in zip(rows, results, strict=True))


def test_a_factorial_is_followed_by_new_settings(read):
    grid = [(a, b) for a in (20, 50, 80) for b in (1, 2, 3)]
    space = {"a": Real(20, 80, step=5), "b": Real(1, 3, step=0.1)}
    text = "".join(f"{a},{b},{((a - 60) / 30) ** 2 + (b - 1.6) ** 2}\n" for a, b in grid)
    table = read("a,b,Yield\n" + text, inputs=space)
    opt = Optimizer(space, n_initial=0, seed=0)
    opt.tell(table.runs, table.y)
    batch = {(run["a"], run["b"]) for run in opt.ask(4)}
    assert len(batch - set(grid)) == 4
    assert all(a % 5 == 0 and b == round(b, 1) for a, b in batch)

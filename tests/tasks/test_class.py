"""The class page, with real Python in its sandboxes."""

import csv
import io
import json

import pytest
from playwright.sync_api import expect

from gpcore.tasks.definitions import TASKS
from tests.browser.visit import Visit
from tests.tasks.classroom import STORE_WORK, STORED, exported, leaving_for, listener
from tests.tasks.in_page import PATIENCE
from tests.tasks.other_ways import OTHER_WAYS

PAGE = "book/reference/class"
QUESTIONS = "bookCatalogue.chapters.flatMap(c => c.items).filter(i => i.kind === 'questions')"


@pytest.fixture
def page(browser, site_url):
    """Not a Visit, which would itself block what the sandbox must."""
    with browser.new_page() as page:
        page.goto(f"{site_url}/{PAGE}.html")
        yield page


def choose(page, files):
    page.locator("[type=file]").set_input_files(
        [
            {"name": name, "mimeType": "application/json", "buffer": text.encode()}
            for name, text in files.items()
        ]
    )


def marks(page):
    """The CSV's rows, by the name of the file."""
    with page.expect_download(timeout=PATIENCE) as download:
        page.get_by_role("button", name="Download CSV").click(timeout=PATIENCE)
    text = download.value.path().read_text("utf-8-sig")
    return {row["File"]: row for row in csv.DictReader(io.StringIO(text))}


def test_code_is_checked_again_in_a_sandbox_of_its_own(page):
    with listener() as (url, asked):
        breaks_the_check = "import sys; sys.modules['numpy'].allclose = lambda *a, **k: False"
        own_keyword = TASKS["sample_paths"].solution.replace("X, X, ", "X, X, ell=")
        first = {"rbf": leaving_for(url), "sample_paths": breaks_the_check}
        second = {
            "rbf": OTHER_WAYS["rbf"],
            "sample_paths": own_keyword,
            "interpolate": "# <b>no</b>",
        }
        page.evaluate("Object.defineProperty(navigator, 'hardwareConcurrency', {value: 1})")
        page.evaluate(STORE_WORK)
        choose(page, {"a": exported("A", first), "b": exported("B", second)})
        rows = marks(page)
        assert asked == []
        page.evaluate("url => fetch(url + '/heard')", url)
        assert asked == ["/heard"]
    failures = page.locator("#class-failures").text_content()
    assert [rows["a"][f"task {name}"] for name in first] == ["1", "0"], failures
    assert [rows["b"][f"task {name}"] for name in second] == ["1", "1", "0"]
    assert rows["a"]["task interpolate"] == ""
    assert "# <b>no</b>" in failures
    assert page.evaluate("localStorage.length") == 0
    assert page.evaluate(STORED) == ["work"]
    assert len(page.frames) == 1


@pytest.mark.exhaustive
def test_an_endless_loop_costs_only_its_own_task(page):
    # Shortens the limits of the first two runs: the loop beside others, and the loop alone.
    page.evaluate(
        "() => { const wait = setTimeout; let runs = 0;"
        "window.setTimeout = (then, ms, ...rest) => wait(then, "
        "ms === 20000 && !rest.length && runs++ < 2 ? 500 : ms, ...rest) }"
    )
    tasks = {"rbf": "while True: pass", "sample_paths": TASKS["sample_paths"].solution}
    choose(page, {"a": exported("A", tasks)})
    row = marks(page)["a"]
    assert [row[f"task {name}"] for name in tasks] == ["0", "1"]
    assert page.locator("[data-verdict=timeout]").count() == 1


def test_loops_in_tasks_that_were_not_assigned_are_never_run(page):
    loops = dict.fromkeys(["covariance", "condition", "rbf"], "while True: pass")
    page.get_by_label("assignment").fill("?tasks=interpolate")
    first = exported("A", loops | {"interpolate": TASKS["interpolate"].solution})
    choose(page, {"a": first})
    assert marks(page)["a"]["task interpolate"] == "1"
    page.get_by_label("assignment").fill("")  # shows that they have no verdict
    assert page.get_by_role("cell", name="not yet checked").count() == len(loops)


@pytest.mark.exhaustive
def test_each_file_of_a_student_counts_and_so_does_her_own_unassigned_function(page):
    own_keyword = TASKS["sample_paths"].solution.replace("X, X, ", "X, X, ell=")
    laptop = exported("Ada", {"rbf": OTHER_WAYS["rbf"], "sample_paths": own_keyword})
    phone = exported("Ada", {"sample_paths": "# a start"}, exported=1_900_000_000_000)
    page.get_by_label("assignment").fill("?tasks=sample_paths")
    choose(page, {"laptop": laptop, "phone": phone})
    page.get_by_role("button", name="One student", exact=True).click()
    assert marks(page)["phone + laptop"]["task sample_paths"] == "1"


def hand_in(page, name, day, *attempts):
    """A file with first attempts at the book's first questions, each as (is right, time)."""
    questions = {}
    for item, (is_right, time) in zip(page.evaluate(QUESTIONS), attempts, strict=False):
        key = next(c["key"] for c in item["choices"] if (c["key"] == item["right"]) == is_right)
        attempt = {"given": key, "right": is_right, "time": time}
        questions[item["name"]] = {"first": attempt, "last": attempt}
    work = json.loads(exported(name, exported=day * 86_400_000))
    return json.dumps(work | {"questions": questions})


def totals(page):
    rows = marks(page).items()
    total = next(column for column in next(iter(rows))[1] if column.startswith("Questions"))
    return {file: int(row[total]) for file, row in rows}


@pytest.mark.parametrize("order", [1, -1])
def test_a_student_who_hands_in_twice_is_counted_once(page, order):
    files = {
        "early": hand_in(page, "Zoë O'Neil", 1, (False, 10)),
        "late": hand_in(page, "o’neil, zoe", 2, (False, 10), (True, 20)),
        "other": hand_in(page, "Bob", 1, (True, 11)),
    }
    for name in list(files)[::order]:
        choose(page, {name: files[name]})
    expect(page.locator("#class-status")).to_have_text("Files checked: 3 of 3. Students: 2.")
    assert totals(page) == {"other": 1, "late + early": 1}
    expect(page.locator("#class-missed")).to_contain_text("Missed by 1 of the 2")
    page.get_by_role("button", name="Separate").click()
    expect(page.locator("#class-doubts")).to_contain_text("They have the same name")
    assert len(totals(page)) == 3


@pytest.mark.parametrize(
    ("name", "time", "reason"),
    [
        ("Ada Lovelace", 20, "same name, but no work in common"),
        ("A. Lovelace", 20, "names are alike"),
        ("Ada Lovelase", 20, "names are alike"),
        ("Bob", 10, "names differ"),
        ("", 10, "names differ"),
    ],
)
def test_where_the_files_do_not_settle_who_is_who_the_lecturer_does(page, name, time, reason):
    first = hand_in(page, "Ada Lovelace", 1, (False, 10))
    choose(page, {"a": first, "b": hand_in(page, name, 2, (time != 10, time), (True, 30))})
    doubts = page.locator("#class-doubts")
    expect(doubts).to_contain_text(reason)
    assert all("May be the same student as" in row["Note"] for row in marks(page).values())
    expect(page.locator("#class-missed")).to_contain_text("may be counted twice")

    page.get_by_role("button", name="Two students", exact=True).click()
    expect(doubts).to_be_hidden()
    assert ("in common with" in marks(page)["b"]["Note"]) == (time == 10)
    page.get_by_text("Two rows are one student").click()
    page.get_by_role("button", name="Join them").click()
    assert totals(page) == {"b + a": 1}  # her earlier attempt at the first question was wrong
    expect(page.locator("#class-missed")).to_contain_text("Missed by 1 of the 1")


def test_namesakes_files_are_told_apart_and_other_names_raise_no_question(page):
    names = ["Li Wei", "Li Lin", "Student 1", "Student 12", "Li Wei"]
    for i, name in enumerate(names):
        choose(page, {"work.json": hand_in(page, name, i, (True, i + 1))})
        expect(page.locator("#class-table tbody tr")).to_have_count(i + 1)
    expect(page.locator(".class-doubt")).to_have_count(1)
    rows = marks(page)
    assert rows["work.json"]["Note"] == "May be the same student as Li Wei (work.json (5))."
    assert len(rows) == 5


def test_names_stay_text_damaged_files_are_named_and_questions_are_marked_afresh(page):
    question = page.evaluate(QUESTIONS)[0]
    label, right = question["name"], question["right"]
    wrong = next(choice["key"] for choice in question["choices"] if choice["key"] != right)
    names = {
        '=HYPERLINK("x")': '\'=HYPERLINK("x")',
        "\t@SUM(1)": "' @SUM(1)",
        "a;+1\r\n-1": "a;'+1  -1",
        "<img src=x>, Zoë": "<img src=x>, Zoë",
    }
    files = {
        f"{i}.json": exported(name, questions={label: wrong if i else right})
        for i, name in enumerate(names)
    }
    bad = {"<i>cut.json": files["0.json"][:60], "empty.json": "", "copy.json": files["1.json"]}
    choose(page, {"notes.txt": "hello"} | files | bad)
    rows = marks(page)
    assert [rows[file]["Name"] for file in files] == list(names.values())
    assert [rows[file][f"question {label}"] for file in files] == ["1", "0", "0", "0"]
    assert page.locator("#class-refused bdi").all_inner_texts() == ["notes.txt", *bad]
    assert "<img src=x>, Zoë" in page.locator("#class-table").inner_text()
    expect(page.locator("#class-missed")).to_contain_text("Missed by 3 of the 4")

    page.get_by_label("assignment").fill(f"https://x.example/p.html?questions={label}&tasks=rbf,no")
    assert list(marks(page)["0.json"])[-2:] == ["task rbf", f"question {label}"]
    expect(page.locator("#class-assignment")).to_contain_text("“no”")


def test_if_python_cannot_start_nobody_gets_a_mark_and_the_lecturer_can_try_again(
    browser, site_url
):
    with Visit(browser, site_url) as visit:
        page = visit.open(PAGE).page
        page.route("**/*.wasm?*", lambda route: route.fulfill(status=404))
        choose(page, {"a": exported("A", {"rbf": TASKS["rbf"].solution})})
        expect(page.locator("#class-status")).to_contain_text("answered 404", timeout=PATIENCE)
        expect(page.get_by_role("button", name="Download CSV")).to_be_disabled()
        with page.expect_request("**/*.wasm?*"):
            page.get_by_role("button", name="Try again").click()

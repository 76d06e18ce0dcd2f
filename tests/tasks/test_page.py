"""The tasks in the built site, through real Pyodide, with requests to other hosts blocked."""

import json
import re
import subprocess
import sys
import zipfile

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from gpcore.tasks.definitions import TASKS
from tests.browser.visit import PHONE, Visit
from tests.tasks.in_page import PATIENCE, Task
from tests.tasks.other_ways import OTHER_WAYS

CHAPTER = "book/04-priors"
RBF = OTHER_WAYS["rbf"]


@pytest.fixture
def visit(browser, site_url):
    with Visit(browser, site_url) as visit:
        yield visit
    assert visit.outside == []


@pytest.fixture(scope="module")
def running(browser, site_url):
    """One page for several tests, since Python takes seconds to start."""
    with Visit(browser, site_url) as visit:
        yield visit.open(CHAPTER)
    assert (visit.errors, visit.outside) == ([], [])


def stored(visit, key="gp-task:rbf"):
    return visit.page.evaluate("key => localStorage.getItem(key)", key)


def store(visit, text):
    visit.page.evaluate("text => localStorage.setItem('gp-task:rbf', text)", text)


def test_a_mistake_is_named_and_drawn_and_then_put_right(running):
    task = Task(running)
    assert task.run(RBF.replace("/ ell / ell", "/ ell")) == "fail"
    assert "ℓ squared" in task.message.inner_text()
    assert "Expected" in task.root.locator(".task-details").inner_text()
    expect(task.root.locator(".gp-legend")).to_contain_text("Yours")
    assert task.run(RBF) == "pass"
    assert running.page.locator("#contents .task-marks").all_text_contents() == ["1/2"]


def test_a_task_can_draw_as_it_is_advised_to(running):
    task = Task(running)
    assert task.run(f"import matplotlib.pyplot as plt\n{RBF}") == "error"
    advised = task.message.locator("code").inner_text()
    code = f"{advised}\nplot([1, 2, 3], [-1, 1, 2], title='Mine', logy=True)\n{RBF}"
    for _ in range(2):
        assert task.run(code) == "pass", task.message.inner_text()
        assert task.root.locator(".gp-title").all_inner_texts()[:-1] == ["Mine"]
        assert "on line 2: logy=True cannot show" in task.output.inner_text()
    assert task.run(f"{RBF}\nfrom gpcore.tasks import interact\ninteract(rbf)") == "error"
    assert "in a cell but not in a task" in task.message.inner_text()


def test_an_error_marks_the_readers_line_and_markup_stays_text(running):
    task, markup = Task(running), "<img src=x onerror=alert(1)>"
    assert task.run(f"print({markup!r})\nraise ValueError({markup!r})") == "error"
    assert task.message.inner_text() == f"ValueError on line 2: {markup}."
    assert task.output.inner_text().strip() == markup
    assert task.root.locator(".marked").text_content().startswith("raise")
    assert task.root.locator("img").count() == 0
    assert task.run("import scipy") == "error"
    assert "run in the notebook" in task.message.inner_text()
    assert task.run("import matplotlib.pyplot as plt") == "error"
    assert "from gpcore.tasks import plot" in task.message.inner_text()


def test_a_pass_is_not_claimed_for_edited_code_and_start_again_loses_nothing(running):
    task, page = Task(running), running.page
    assert task.run(RBF) == "pass"
    task.editor.fill(draft := RBF + "# a draft")
    assert task.message.inner_text().startswith("Changed since it passed")
    page.once("dialog", lambda dialog: dialog.dismiss())
    task.press("Start again")
    assert task.editor.input_value() == draft
    page.once("dialog", lambda dialog: dialog.accept())
    task.press("Start again")
    assert task.editor.input_value() == TASKS["rbf"].starter
    record = json.loads(stored(running))
    assert (record["passed"], record["previous"]) == (RBF, draft)


def test_imported_code_does_not_run_as_an_earlier_task_until_the_reader_runs_it(running):
    store(running, json.dumps({"version": 1, "imported": RBF}))
    task, later = Task(running), Task(running, "sample_paths")
    assert later.run(TASKS["sample_paths"].solution) == "pass"
    assert "the book's rbf" in later.message.inner_text()
    task.editor.fill("")
    task.press("Show the imported answer")
    task.press("Run")
    assert task.result() == "pass"
    assert json.loads(stored(running)).keys() == {"version", "time", "code", "passed"}


def test_an_endless_flood_is_cut_and_can_be_stopped(running):
    task = Task(running)
    task.start("while True:\n    print('again')")
    expect(task.output).to_contain_text("not shown", timeout=PATIENCE)
    assert len(task.output.inner_text()) < 6000
    task.press("Stop")
    assert task.result() == "error"
    assert task.message.inner_text().startswith("Stopped")
    assert task.run(RBF) == "pass"


def test_an_endless_loop_ends_when_its_own_task_runs_again_and_another_waits_for_that(running):
    first, second = Task(running), Task(running, "sample_paths")
    first.start("while True: pass")
    expect(first.message).to_have_text("Running…", timeout=PATIENCE)
    second.start(OTHER_WAYS["sample_paths"])
    expect(second.message).to_contain_text("Waiting for other code")
    assert first.run(RBF) == second.result() == "pass"


def test_every_task_is_solved_and_the_downloaded_file_runs(visit, site, tmp_path):
    # On one page, so that Python starts only once.
    pages = [BeautifulSoup(p.read_bytes(), "html.parser") for p in sorted(site.glob("book/[01]*"))]
    roots = [root for page in pages for root in page.select("[data-task]")]
    pages[3].article.clear()
    pages[3].article.extend(roots)
    html = str(pages[3])
    visit.page.route(f"**/{CHAPTER}.html", lambda r: r.fulfill(body=html, content_type="text/html"))
    visit.open(CHAPTER)
    for name, code in OTHER_WAYS.items():
        task = Task(visit, name)
        assert task.run(code) == "pass", task.message.inner_text()
        assert "the book's" not in task.message.inner_text()
    assert "beats random search" in task.message.inner_text()
    expect(task.root.locator(".gp-legend")).to_contain_text("Random search")
    assert visit.page.locator("#contents .task-marks").all_text_contents() == ["✓"] * 12

    with visit.page.expect_download() as download:
        task.press("Download my functions")
    download.value.save_as(path := tmp_path / download.value.suggested_filename)
    assert path.read_text("utf-8").count(": yours\n") == len(TASKS)
    assert "Random search" in subprocess.check_output([sys.executable, path], text=True)
    assert visit.errors == []


def test_python_is_not_loaded_before_run_and_a_link_cannot_supply_code(visit):
    visit.open(CHAPTER, "?rbf=print(1)&code=print(1)&run=1#task-rbf")
    assert Task(visit).editor.input_value() == TASKS["rbf"].starter
    ours = {name for name in visit.loaded if "/tasks/" in name}
    assert ours == {"_static/tasks/tasks.js", "_static/tasks/tasks.css"}
    assert len(visit.page.frames) == 1


def test_version_1_of_the_stored_format_is_read_and_written(visit):
    store(visit.open(CHAPTER), '{"version":1,"code":"# a draft","passed":"# what passed"}')
    task = Task(visit.open(CHAPTER))
    assert task.editor.input_value() == "# a draft"
    expect(task.root).to_have_class(re.compile("done"))
    task.editor.fill("# ℓ")
    record = json.loads(stored(visit))
    assert record.pop("time") > 0
    assert record == {"version": 1, "code": "# ℓ", "passed": "# what passed"}
    assert Task(visit.open(CHAPTER)).editor.input_value() == "# ℓ"
    task.press("Restore my passed answer")
    assert task.editor.input_value() == "# what passed"
    Task(visit.open(CHAPTER)).press("Restore my draft")
    assert task.editor.input_value() == "# ℓ"
    assert visit.open("book/index").page.locator(".task-marks").all_text_contents() == ["1/2"]


@pytest.mark.parametrize("record", ["{", "null", '{"version":2,"code":"x"}'])
def test_a_record_that_cannot_be_read_is_set_aside_and_not_lost(visit, record):
    store(visit.open(CHAPTER), record)
    task = Task(visit.open(CHAPTER))
    assert task.editor.input_value() == TASKS["rbf"].starter
    task.editor.fill("new")
    assert stored(visit, "gp-task:rbf:unread") == record


@pytest.mark.exhaustive
def test_with_storage_refused_tasks_still_run_and_build_on_each_other(visit):
    refuse = "Object.defineProperty(window, 'localStorage', {get() { throw new Error('no'); }})"
    visit.page.add_init_script(refuse)
    first, second = Task(visit.open(CHAPTER)), Task(visit, "sample_paths")
    assert first.run(RBF) == "pass"
    assert "will not store" in first.root.inner_text()
    assert second.run(OTHER_WAYS["sample_paths"]) == "pass"
    assert "your rbf" in second.message.inner_text()


def test_the_editor_indents_undoes_and_lets_the_keyboard_leave(visit):
    task, keys = Task(visit.open(CHAPTER)), visit.page.keyboard
    run = task.root.get_by_role("button", name="Run")
    task.editor.focus()
    keys.press("Tab")
    expect(run).to_be_focused()

    task.editor.fill("")
    keys.type("def f():\nif a:\nb\n")
    keys.press("Backspace")
    keys.type("c")
    typed = "def f():\n    if a:\n        b\n    c"
    assert task.editor.input_value() == typed
    keys.press("ControlOrMeta+a")
    keys.press("Tab")
    assert task.editor.input_value() == "    " + typed.replace("\n", "\n    ")
    keys.press("Shift+Tab")
    assert task.editor.input_value() == typed
    keys.press("Escape")
    keys.press("Tab")
    expect(run).to_be_focused()

    visit.page.once("dialog", lambda dialog: dialog.accept())
    task.press("Start again")
    assert task.editor.input_value() == TASKS["rbf"].starter
    keys.press("ControlOrMeta+z")
    assert task.editor.input_value() == typed


def test_on_a_phone_the_editor_fits_and_has_buttons_for_the_missing_keys(browser, site_url):
    with Visit(browser, site_url, viewport=PHONE, has_touch=True, is_mobile=True) as visit:
        task = Task(visit.open(CHAPTER))
        task.editor.fill("x = " + "1 + " * 40)
        task.press("Indent")
        assert task.editor.input_value().startswith("    x")
        task.press("Undo")
        assert task.editor.input_value().startswith("x")
        assert task.editor.evaluate("e => e.scrollHeight <= e.clientHeight + 1")
        assert visit.page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_a_page_opened_from_a_file_says_why_it_cannot_run_and_points_to_its_notebook(browser, site):
    with Visit(browser, site.as_uri()) as visit:
        task = Task(visit.open(CHAPTER))
        assert task.run(RBF) == "error"
        assert "opened from a file" in task.message.inner_text()
        with visit.page.expect_download() as download:
            task.root.get_by_role("link", name="notebook").click()
        assert download.value.suggested_filename == "gp-book-notebooks.zip"
        notebook = zipfile.Path(download.value.path(), "gp-book-notebooks/04-priors.ipynb")
        assert "%%task rbf" in notebook.read_text("utf-8")
        assert visit.errors == []

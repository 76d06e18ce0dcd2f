"""After an import, the progress page, the contents and the reader's functions agree."""

import json

import pytest
from playwright.sync_api import expect

from gpcore.tasks.definitions import TASKS
from tests.browser.visit import Visit
from tests.tasks.classroom import exported
from tests.tasks.in_page import PATIENCE, Task
from tests.tasks.other_ways import OTHER_WAYS

PAGE_OF = "bookCatalogue.chapters.find(c => c.items.some(i => i.name === name)).page"


@pytest.fixture
def imported(browser, site_url):
    """The progress page, after the import of one task that is right and one that only claims so."""
    with Visit(browser, site_url) as visit:
        page = visit.open("book/reference/progress").page
        text = exported("Ada", {"rbf": OTHER_WAYS["rbf"], "interpolate": "# edited by hand"})
        file = {"name": "work.json", "mimeType": "application/json", "buffer": text.encode()}
        page.locator("[type=file]").set_input_files(file)
        page.get_by_role("button", name="Import", exact=True).click()
        yield visit
    assert visit.errors == []


def test_the_contents_count_what_the_progress_page_does_at_once(imported):
    expect(imported.page.locator(".progress-totals dd").first).to_contain_text("2 of")
    expect(imported.page.locator("#contents .task-marks")).to_have_count(2)


@pytest.mark.exhaustive
def test_my_functions_hold_the_imported_code_that_passes(imported):
    page, last = imported.page, list(TASKS)[-1]
    imported.open(page.evaluate(f"name => {PAGE_OF}", last).removesuffix(".html"))
    task = Task(imported, last)
    with page.expect_download(timeout=PATIENCE) as download:
        task.press("Download my functions")
    text = download.value.path().read_text("utf-8")
    assert "# rbf: yours" in text and "# interpolate: the book's" in text
    expect(task.message).to_contain_text("imported code for interpolate did not pass")


@pytest.mark.exhaustive
def test_running_code_again_does_not_change_when_it_was_written(start):
    page = start("book/04-priors")
    task = page.locator("[data-task=rbf]")
    task.locator("textarea").fill(OTHER_WAYS["rbf"])
    written = json.loads(page.evaluate("localStorage['gp-task:rbf']"))["time"]
    task.get_by_role("button", name="Run").click()
    expect(task).to_have_attribute("data-result", "pass", timeout=PATIENCE)
    record = json.loads(page.evaluate("localStorage['gp-task:rbf']"))
    assert record["edited"] == written < record["time"]

"""Reminders to export, a computer that two students share, and storage that is full."""

import re

from playwright.sync_api import expect

from tests.questions.test_frames import answer
from tests.questions.test_progress import RELEASED_TASK, arrive, expect_status, press

FILL_STORAGE = """() => {
  for (let size = 2 ** 22, i = 0; size >= 1; ) {
    try { localStorage.setItem(i++, "x".repeat(size)); } catch { size /= 2; }
  }
}"""


def export(visit, name):
    page = visit.open("book/two").page
    page.get_by_label("Your name").fill(name)
    with page.expect_download() as download:
        press(page, "Export")
    return download.value


def test_a_reader_is_reminded_for_as_long_as_some_work_is_in_no_file(reader):
    visit = reader().open("book/one")
    page = visit.page
    reminder = page.locator(".work-notice", has_text="Safari deletes")
    expect(page.locator(".work-notice")).to_have_count(0)
    answer(page)
    expect(reminder).to_contain_text("has not been exported")
    visit.open("book/index")
    expect(reminder.first).to_be_in_viewport()

    name = export(visit, "Ada L.").suggested_filename
    assert re.fullmatch(r"gp-book-Ada-L-\d{4}-\d\d-\d\d-\d{6}\.json", name)
    expect(reminder).to_have_count(0)
    visit.open("book/one")
    expect(reminder).to_have_count(0)
    page.locator("[data-task=rbf] textarea").fill("# more")
    expect(reminder).to_have_count(1)


def test_the_next_student_is_told_whose_work_it_is_and_can_clear_it(reader):
    visit = arrive(reader, {"gp-task:rbf": RELEASED_TASK, "gp-task:old:unread": 1, "another": 1})
    page = visit.page
    export(visit, "Ada Lovelace")
    export(visit, "lovelace, ada")  # is not questioned

    visit.open("book/index")
    expect(page.locator(".work-notice")).to_contain_text("holds work by lovelace, ada")
    page.get_by_role("link", name="clear it").click()
    page.get_by_label("Your name").fill("Bob")
    press(page, "Export")
    expect(page.locator("#progress-review")).to_contain_text("Is all this work yours?")
    expect(page.locator(".gp-download")).to_have_count(0)

    before = page.evaluate("({...localStorage})")
    press(page, "Clear…")
    press(page, "Cancel")
    assert page.evaluate("({...localStorage})") == before
    press(page, "Clear…")
    press(page, "Delete it")
    assert page.evaluate("Object.keys(localStorage)") == ["another"]
    expect(page.locator(".task-marks")).to_have_count(0)
    press(page, "Export")
    expect_status(page, "no work to export")


def test_with_storage_full_each_piece_of_work_says_that_it_is_not_stored(reader):
    page = reader().open("book/one").page
    page.evaluate(FILL_STORAGE)
    expect(answer(page)).to_contain_text("will not store your work")
    task = page.locator("[data-task=rbf]")
    task.locator("textarea").fill("# mine")
    expect(task).to_contain_text("will not store your work")

    page.evaluate("localStorage.clear()")
    page.get_by_role("radio", name="narrow").press("Space")
    page.keyboard.press("Enter")
    expect(page.locator("[data-question] .question-verdict")).to_have_text("Right.")
    assert page.evaluate("JSON.parse(localStorage['gp-question:band']).first.right") is False

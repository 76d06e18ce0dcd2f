"""The progress page: its report, export and import, and assignments."""

import json
from pathlib import Path

from playwright.sync_api import expect

RELEASED_TASK = {"version": 1, "code": "draft", "passed": "mine"}  # as the first release stored it
CELL = {"version": 1, "code": "x = 2", "original": "x = 1", "time": 5}
MARKUP = "<img src=x onerror=console.error(1)>"


def attempt(time, right):
    return {"given": "0.61" if right else "7", "right": right, "time": time}


def work(**parts):
    empty = {"tasks": {}, "cells": {}, "questions": {}, "answers": {}}
    header = {"format": "gp-book-work", "version": 1, "name": "", "exported": 1}
    return json.dumps(header | empty | parts).encode()


def arrive(reader, records):
    visit = reader().open("book/two")
    texts = {key: json.dumps(record) for key, record in records.items()}
    visit.page.evaluate("texts => { Object.assign(localStorage, texts); }", texts)
    return visit.open("book/two")


def stored(page):
    texts = page.evaluate("({...localStorage})")
    return {key: json.loads(text) for key, text in texts.items() if key != "gp-reader"}


def choose(page, content):
    file = {"name": "work.json", "mimeType": "application/json", "buffer": content}
    page.locator("[type=file]").set_input_files(file)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def expect_status(page, text):
    expect(page.locator("#progress-status")).to_contain_text(text)


def test_work_moves_to_another_browser_where_its_code_has_not_passed_yet(reader):
    visit = arrive(reader, {"gp-task:rbf": RELEASED_TASK, "gp-cell:one:1a": CELL})
    here = visit.open("book/one").page
    here.get_by_role("radio", name="widen").press("Space")
    here.keyboard.press("Enter")
    visit.open("book/two")
    here.get_by_label("Your name").fill(f"Zoë {MARKUP}")
    with here.expect_download() as download:
        press(here, "Export")
    exported = Path(download.value.path()).read_bytes()

    there = reader().open("book/two").page
    choose(there, b"\xef\xbb\xbf" + exported.replace(b"\n", b"\r\n"))
    expect(there.locator("#progress-review")).to_contain_text(f"Zoë {MARKUP}")
    assert stored(there) == {}
    press(there, "Import")
    imported = {"version": 1, "code": "draft", "imported": "mine"}
    assert stored(there) == stored(here) | {"gp-task:rbf": imported}
    assert there.locator(".progress-totals dd").all_inner_texts() == ["1 of 2", "0 of 1", "0 of 1"]
    for page in (here, there):
        choose(page, exported)
        expect_status(page, "already has everything")
    there.locator("#progress-missed").get_by_role("link", name="in the figure").click()
    expect(there.locator(":target")).to_contain_text("Missed, last time.")


def test_only_code_known_to_be_newer_is_ticked_to_replace_the_readers(reader):
    records = {
        "gp-task:rbf": RELEASED_TASK,
        "gp-task:interpolate": {"version": 1, "code": "newer", "time": 9},
        "gp-cell:one:1a": CELL,
        "gp-answer:mean": {"version": 1, "first": attempt(8, True), "last": attempt(9, True)},
    }
    page = arrive(reader, records).page
    theirs = {"code": MARKUP, "passed": "theirs", "time": 7}
    file = work(
        tasks={"rbf": theirs, "interpolate": theirs},
        cells={"one:1a": {"code": "x = 3", "original": "x = 1", "time": 7}},
        answers={"mean": {"first": attempt(1, False), "last": attempt(2, False)}},
    )
    choose(page, file)
    press(page, "Cancel")
    assert stored(page) == records
    choose(page, file)
    press(page, "Import")
    records["gp-cell:one:1a"] = CELL | {"code": "x = 3", "previous": "x = 2", "time": 7}
    records["gp-task:interpolate"]["imported"] = "theirs"  # though the draft here stays
    records["gp-answer:mean"]["first"] = attempt(1, False)
    assert stored(page) == records
    expect(page.locator("#progress-missed")).to_contain_text("Missed, then put right")

    choose(page, file)
    page.get_by_role("checkbox", name="no telling which is newer").first.check()
    page.evaluate('localStorage[\'gp-task:interpolate\'] = \'{"version":1,"code":"other tab"}\'')
    press(page, "Import")
    expect_status(page, "changed in another tab")
    page.locator("#progress-review").get_by_role("checkbox").first.check()
    press(page, "Import")
    replaced = {"code": MARKUP, "imported": "theirs", "previous": "draft", "time": 7}
    assert stored(page)["gp-task:rbf"] == RELEASED_TASK | replaced


def test_code_that_was_only_run_again_is_not_newer_and_the_review_says_which_passed(reader):
    page = arrive(reader, {"gp-task:rbf": {"version": 1, "code": "later", "time": 5}}).page
    box = page.locator("#progress-review").get_by_role("checkbox")
    run_again = {"code": "old", "passed": "old", "time": 9}  # as the release exported it
    for record, words, is_ticked in [
        (run_again, "no telling which is newer. Only the file’s has passed", False),
        (run_again | {"edited": 2}, "This browser’s is newer", False),
        (run_again | {"edited": 7}, "The file’s is newer", True),
        (run_again | {"code": "draft"}, "The file’s is newer. Neither has passed", True),
    ]:
        choose(page, work(tasks={"rbf": record}))
        expect(page.locator("#progress-review label")).to_contain_text(words)
        assert box.is_checked() == is_ticked


def test_an_import_warns_before_it_discards_a_draft_or_mixes_two_readers(reader):
    records = {
        "gp-task:rbf": {"version": 1, "code": "mine", "previous": "first draft", "time": 5},
        "gp-reader": {"version": 1, "name": "Ada"},
    }
    page = arrive(reader, records).page
    choose(page, work(name="Bob", tasks={"rbf": {"code": "theirs", "time": 9}}))
    review = page.locator("#progress-review")
    for words in ("holds work by Ada", "discards an earlier version", "first draft"):
        expect(review).to_contain_text(words)
    expect(review.get_by_role("checkbox")).not_to_be_checked()


def test_a_bad_file_or_a_full_store_changes_nothing(reader):
    records = {"gp-task:rbf": RELEASED_TASK}
    page = arrive(reader, records).page
    sound = {"interpolate": {"code": "sound"}}
    for content, message in [
        (b"", "is empty"),
        (b"\x89PNG\r\n", "not work exported"),
        (work(tasks=sound)[:-9], "cut short"),
        (b"null", "not work exported"),
        (work(tasks=sound).replace(b"sound", b"s\xe9"), "cut short or altered"),
        (work(tasks=sound, version=2), "later edition"),
        (work(tasks=sound | {"rbf": {"code": 3}}), "“rbf”, among its tasks"),
        (work(tasks=sound, questions={"band": {"first": attempt(1, True)}}), "among its questions"),
        (work(tasks=sound, cells=[]), "its cells cannot be read"),
        (work(tasks={f"t{i}": {} for i in range(2001)}), "over 2000 entries"),
        (work(tasks=sound) + b" " * 10**7, "over 10 MB"),
    ]:
        choose(page, content)
        expect_status(page, message)
    choose(page, work(tasks=sound, cells={"one:1a": {"code": "x", "original": "x" * 6 * 10**6}}))
    press(page, "Import")
    expect_status(page, "storage is full")
    assert stored(page) == records


def test_a_link_assigns_what_was_ticked(reader):
    lecturer = reader().open("book/two").unfold().page
    for name in ("Double", "One observation"):
        lecturer.get_by_role("checkbox", name=name).check()
    link = lecturer.get_by_label("The link").input_value()
    assert link == "http://localhost/book/two.html?questions=band&answers=mean"

    right = {"version": 1, "first": attempt(1, True), "last": attempt(1, True)}
    student = arrive(reader, {"gp-answer:mean": right}).page
    student.goto(f"{link}&tasks=<b>gone")
    assignment = student.locator(".progress-assignment")
    expect(assignment).to_contain_text("1 of 2 done")
    expect(assignment).to_contain_text("“<b>gone”, which this book does not have")
    assignment.get_by_role("link", name="One observation").click()
    expect(student.locator(":target").get_by_role("textbox")).to_have_value("0.61")

    student.locator("a[rel=next]").click()
    expect(assignment).to_contain_text("1 of 2 done")
    press(student, "Put this assignment away")
    student.reload()
    expect(student.locator(".progress-totals")).to_be_visible()
    expect(assignment).to_have_count(0)

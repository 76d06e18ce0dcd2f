"""The page Your table in a browser, with real Python in its sandbox."""

import csv
import io
import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from openpyxl import load_workbook
from playwright.sync_api import expect

from tests.browser.visit import LAPTOP, PHONE
from tests.tasks.in_page import PATIENCE
from tests.your_table.tables import HOSTILE_NAMES, as_text, as_workbook, hostile, runs

PAGE = "book/your-table"
STORED = "[localStorage.length, sessionStorage.length, document.cookie, location.href]"


def give(page, data, name="runs.csv"):
    page.locator("#table-file").set_input_files({"name": name, "mimeType": "", "buffer": data})


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click(timeout=PATIENCE)


def wait_for(page, state):
    expect(page.locator("#table-results")).to_have_attribute("data-state", state, timeout=PATIENCE)


def download(page, button):
    with page.expect_download(timeout=PATIENCE) as event:
        press(page, button)
    return event.value.suggested_filename, event.value.path().read_bytes()


def planned(page):
    rows = page.locator("#table-suggest-part tbody tr").all()
    return [row.locator("td").all_text_contents() for row in rows]


def test_a_hostile_table_goes_from_the_file_to_the_report_and_nothing_leaves(
    browser, site_url, tmp_path
):
    with browser.new_context(viewport=LAPTOP) as context:
        page, requests, faults = context.new_page(), [], []
        page.goto(f"{site_url}/{PAGE}.html")
        page.wait_for_selector("html[data-ready]", state="attached")
        context.on("request", lambda r: requests.append((r.method, r.url, r.post_data)))
        for event in ("dialog", "pageerror", "websocket"):
            page.on(event, lambda what: faults.append(what))
        stored = page.evaluate(STORED)

        give(page, as_text(hostile(), ";", ","), "<i>secret.csv")
        expect(page.get_by_label("The result")).to_have_value(HOSTILE_NAMES[3], timeout=PATIENCE)
        page.get_by_label("__proto__, To").fill("3,5")
        press(page, "Fit")
        wait_for(page, "done")
        assert page.get_by_label("__proto__, To").input_value() == "3.5"
        assert page.locator("#table-results .gp-plot svg").count() >= 9
        assert not page.locator("#table-page :is(img, script, sub, b[onclick])").count()
        assert page.locator("#table-suggest-part th").all_text_contents()[:3] == HOSTILE_NAMES[:3]

        lead = page.locator("#table-slices-part [data-slot=lead]")
        before = lead.text_content()
        page.get_by_role("slider").first.press("Home")
        expect(lead).not_to_have_text(before)

        name, content = download(page, "Download as CSV")
        _, *rows = csv.reader(io.StringIO(content.decode("utf-8-sig")), delimiter=";")
        assert name.endswith("secret-next.csv")
        assert [row[2].replace(",", ".") for row in rows] == [row[2] for row in planned(page)]
        (report := tmp_path / "report.html").write_bytes(download(page, "Save the report")[1])
        verdict = page.locator("#table-check-part [data-slot=lead]").text_content()

        # Only the site's own files were asked for, by addresses that hold nothing of the table.
        own = re.compile(
            rf"{re.escape(site_url)}/_static/[\w./-]+(\?(v|crc)=\w+)?|(blob|data):.*", re.S
        )
        assert requests
        assert [r for r in requests if r[0] != "GET" or r[2] or not own.fullmatch(r[1])] == []
        assert page.evaluate(STORED) == stored

        requests.clear()
        page.goto(report.as_uri())
        assert (faults, [url for _, url, _ in requests]) == ([], [report.as_uri()])
        assert not page.locator("script, img, a, i, sub, button, input").count()
        assert page.locator("svg").count() == 4
        text = page.locator("main").text_content()
        assert all(name in text for name in [*HOSTILE_NAMES, verdict])
        assert "secret 1" not in text, "the report holds a column that was not used"
        names = {}
        exec(page.locator("code").text_content(), names)
        assert names["space"]["__proto__"].high == 3.5
        error = page.get_by_role("row", name="This model").locator("td").last.text_content()
        assert names["model"].check().rmse["model"] == pytest.approx(float(error), rel=0.2)


@pytest.mark.exhaustive
def test_on_a_phone_a_refusal_is_mended_by_keyboard_and_the_work_can_be_stopped(start):
    page = start(PAGE, viewport=PHONE)
    rows = [
        [cell.replace("é", "") if type(cell) is str else cell for cell in row] for row in runs(60)
    ]
    rows[0][4] = "収率"
    give(page, as_text(rows, encoding="cp932"))
    expect(page.get_by_role("alert")).to_contain_text("Choose its encoding", timeout=PATIENCE)
    page.get_by_label("Encoding").press("J")
    expect(page.get_by_label("The result")).to_have_value("収率")
    expect(page.locator("#table-problem")).to_be_hidden()

    page.get_by_role("button", name="Fit", exact=True).press("Enter")
    wait_for(page, "working")
    expect(page.locator("#table-doing")).to_contain_text("Checking")
    page.get_by_role("button", name="Stop").press("Enter")
    wait_for(page, "stopped")
    expect(page.locator("#table-fit-part .gp-plot svg")).to_be_visible()
    press(page, "Carry on")
    wait_for(page, "done")
    assert len(planned(page)) == 4
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]

    page.get_by_label("Lowest").check()
    expect(page.get_by_text("for earlier choices")).to_be_visible()
    assert page.locator("#table-results").evaluate("results => results.inert")
    page.get_by_label("Highest").check()
    expect(page.get_by_text("for earlier choices")).to_be_hidden()
    context = {"include": [["#table-page"]], "exclude": [[".gp-plot > svg"]]}
    violations = Axe().run(page, context).response["violations"]
    assert [each["id"] for each in violations if each["impact"] in ("serious", "critical")] == []


@pytest.mark.exhaustive
def test_a_workbook_the_example_and_a_table_that_is_too_large(start):
    page = start(PAGE)
    give(page, as_workbook(Notes=[["See the next sheet"]], Runs=runs(4)), "lab.xlsx")
    page.get_by_role("combobox", name="Sheet").select_option("Runs", timeout=PATIENCE)
    press(page, "Fit")
    wait_for(page, "done")
    expect(page.locator("#table-check-part")).to_be_hidden()
    name, content = download(page, "Download as a workbook")
    header, *rows = load_workbook(io.BytesIO(content)).active.values
    assert (name, list(header), len(rows)) == ("lab-next.xlsx", runs()[0], 4)

    press(page, "Try an example")
    expect(page.locator("#table-notes")).to_contain_text("48 runs")
    expect(page.locator("#table-results")).to_be_hidden()

    give(page, as_text(runs(2_000)))
    expect(page.get_by_role("alert")).to_contain_text(re.compile("different runs.*notebook", re.S))


def test_a_change_of_mind_loses_nothing_and_misreads_nothing(start):
    page = start(PAGE, viewport=PHONE)
    cells, top = page.locator("#table-cells"), page.get_by_label("Temp, To")
    cells.fill("Temp\tYield\n1,850\t4\n90\t7\n20\t5\n")
    page.get_by_label("Decimal mark").select_option(",", timeout=PATIENCE)
    top.fill("60")
    top.press("Enter")

    cells.fill(second := "pH\tTemp\tYield (%)\n1.850\t30\t4\n1.200\t90\t7\n1.500\t20\t5\n")
    expect(page.get_by_role("alert")).to_contain_text("could separate decimals or thousands")
    page.get_by_label("Decimal mark").select_option(".")
    expect(page.get_by_label("pH, To")).to_have_value("1.85")
    expect(top).to_have_value("60")

    top.fill("5")
    top.press("Enter")
    expect(page.locator(".table-refusal", has_text="goes from 20 to 5")).to_be_in_viewport()
    top.fill("60")
    page.get_by_role("button", name="Fit", exact=True).click(delay=300)
    wait_for(page, "done")
    page.get_by_label("The result").select_option("pH")
    expect(page.get_by_text("for earlier choices")).to_be_visible()
    page.get_by_label("The result").select_option("Yield (%)")
    expect(page.get_by_text("for earlier choices")).to_be_hidden()

    with page.context.expect_page():
        page.locator("article").get_by_role("link", name="Chapter 13", exact=True).click()
    press(page, "Try an example")
    expect(page.locator("#table-notes")).to_contain_text("48 runs")
    expect(cells).to_have_value(second)

"""The example, from the button to the report, in Firefox and in WebKit."""

import base64
import csv

import pytest
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

from tests.browser.test_engines import KEEP_DOWNLOAD, centre, driver, visit, wait  # noqa: F401

LEAD = "document.querySelector('#table-slices-part [data-slot=lead]').textContent"


@pytest.mark.exhaustive
def test_the_example_goes_through_to_the_report(driver, site, site_url, tmp_path):  # noqa: F811
    if not list(site.glob("_static/tasks/**/*.wasm")):
        pytest.skip("The site was built without Python for the page")  # never in .ci/run

    def press(name):
        centre(driver, button := driver.find_element(By.ID, f"table-{name}"))
        button.click()

    def download(name):
        driver.execute_script(f"window.saved = null; {KEEP_DOWNLOAD}")
        press(name)
        return base64.b64decode(wait(driver, "return window.saved")).decode("utf-8-sig")

    visit(driver, site_url, "book/your-table")
    press("example")
    wait(driver, "return document.querySelector('#table-notes').textContent.includes('48 runs')")
    press("fit")
    wait(driver, "return document.querySelector('#table-results').dataset.state === 'done'")
    verdict = driver.find_element(By.CSS_SELECTOR, "#table-check-part [data-slot=lead]").text

    before = driver.execute_script(f"return {LEAD}")
    centre(driver, slider := driver.find_element(By.CSS_SELECTOR, "#table-dials [type=range]"))
    slider.send_keys(Keys.HOME)
    wait(driver, f"return {LEAD} !== arguments[0]", before)

    header, *rows = csv.reader(download("download").splitlines(), delimiter="\t")
    assert len(rows) == 4
    assert all(len(row) == len(header) > 1 for row in rows)
    (report := tmp_path / "report.html").write_text(download("report"), encoding="utf-8")
    assert driver.execute_script("return errors") == []

    driver.get(report.as_uri())
    assert verdict
    assert verdict in driver.find_element(By.TAG_NAME, "main").text
    pictures = driver.find_elements(By.CSS_SELECTOR, "figure > svg")
    assert len(pictures) == 4
    assert all(each.size["height"] > 100 for each in pictures)

"""The book in a course platform's frame, where storage and downloads may be cut off."""

import functools
import json
import threading
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

STORING = "allow-scripts allow-same-origin"
HAS_STORAGE = "() => { try { return Boolean(localStorage); } catch { return false; } }"
# The platform's host, beside a book on 127.0.0.1, and the frame's sandbox.
FRAMES = {
    "same-site": ("127.0.0.1", None),
    "cross-site": ("localhost", None),
    "no downloads, forms or tabs": ("localhost", STORING),
    "downloads": ("localhost", f"{STORING} allow-forms allow-downloads"),
}


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def serving(folder):
    handler = functools.partial(Quiet, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server.server_port
        server.shutdown()


@pytest.fixture
def embed(browser, lesson_site, tmp_path):
    """Opens a platform's page. Gives its frame, and the list of the files that are downloaded."""
    errors = []
    with serving(lesson_site) as book, serving(tmp_path) as port, browser.new_context() as context:

        def open_frame(host, sandbox):
            limits = f'sandbox="{sandbox}"' if sandbox else ""
            source = f"http://127.0.0.1:{book}/book/one.html"
            frame = f'<iframe src="{source}" width="900" height="650" {limits}></iframe>'
            (tmp_path / "course.html").write_text(frame)
            page, downloads = context.new_page(), []
            page.on("download", lambda download: downloads.append(download))
            page.goto(f"http://{host}:{port}/course.html")
            page.frames[1].wait_for_selector("html[data-ready]", state="attached")
            return page.frames[1], downloads

        context.on("weberror", lambda error: errors.append(error.error.stack))
        yield open_frame
    assert errors == []


def answer(frame):
    frame.get_by_role("radio", name="widen").press("Space")
    frame.get_by_role("radio", name="widen").press("Enter")
    return frame.locator("[data-question] .question-verdict")


def export(frame):
    """Returns the file's text, as the page offers it to copy."""
    frame.get_by_role("link", name="export it").first.click()
    frame.get_by_role("button", name="Export").click()
    expect(frame.locator(".gp-download")).to_contain_text("has been asked to save gp-book-")
    frame.locator(".gp-download summary").click()
    return frame.get_by_role("textbox", name="The text of").input_value()


@pytest.mark.parametrize(("host", "sandbox"), FRAMES.values(), ids=FRAMES)
def test_a_frame_is_named_and_work_that_it_stores_can_be_taken_out_of_it(embed, host, sandbox):
    frame, downloads = embed(host, sandbox)
    notice = frame.locator(".work-notice").first
    expect(notice).to_contain_text(frame.url)
    if not frame.evaluate(HAS_STORAGE):  # the full Chromium gives another site's frame none
        assert host == "localhost"
        expect(notice).to_contain_text("will not store your work here")
        expect(answer(frame)).to_contain_text("will not store your work")
        return
    expect(notice).to_contain_text("may be kept apart from the book’s own tab")
    expect(answer(frame)).to_contain_text("Not quite. Work done in this frame may not last")

    text = export(frame)
    assert json.loads(text)["questions"]["band"]["first"]["right"] is False
    expect(frame.locator(".gp-download")).to_contain_text("this frame may block that")
    expect(frame.locator("#progress-status")).to_have_text("The file holds 1 question.")
    if sandbox == STORING:
        assert downloads == []
    else:
        download = downloads[0] if downloads else frame.page.wait_for_event("download")
        assert download.path().read_text("utf-8") == text
    frame.locator("#progress-missed a").click()
    expect(frame.locator(".work-notice").last).to_contain_text("has not been exported")


def test_a_tab_that_inherits_the_sandbox_claims_no_download_either(embed):
    frame, _ = embed("localhost", f"{STORING} allow-popups")
    with frame.page.context.expect_page() as opened:
        frame.get_by_role("link", name="its own tab").click()
    tab, downloads = opened.value, []
    tab.on("download", lambda download: downloads.append(download))
    tab.wait_for_selector("html[data-ready]", state="attached")
    expect(answer(tab)).to_have_text("Not quite.")
    assert "band" in json.loads(export(tab))["questions"]
    assert downloads == []


def test_a_frame_with_no_origin_says_that_nothing_is_stored_or_known_to_be_saved(embed):
    frame, downloads = embed("localhost", "allow-scripts")
    expect(frame.locator(".work-notice")).to_contain_text("will not store your work here")
    expect(answer(frame)).to_contain_text("will not store your work")
    task = frame.locator("[data-task=rbf]")
    task.locator("textarea").fill("# mine")
    expect(task).to_contain_text("will not store your work")
    task.get_by_role("button", name="Run").click()
    expect(task).to_contain_text("Open the book in its own tab")

    note = frame.locator(".gp-download")
    for kind, way in [("SVG", "Copy all of this text"), ("PNG", "Open the book in its own tab")]:
        frame.get_by_role("button", name="More").click()
        frame.get_by_role("button", name=f"Save as {kind}").click()
        expect(note).to_contain_text(f"asked to save Conditioning.{kind.lower()}, but")
        note.locator("summary").click()
        expect(note).to_contain_text(way)
    assert downloads == []

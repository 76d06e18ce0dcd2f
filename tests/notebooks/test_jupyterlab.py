"""`make lab`, with the real JupyterLab in Chromium."""

import ast
import json
import os
import re
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import nbformat
import pytest
from book_notebooks.__main__ import write_notebooks
from book_notebooks.book import Book
from book_notebooks.fingerprint import is_untouched
from playwright.sync_api import expect

ROOT = Path(__file__).parents[2]
PATIENCE = 120_000  # milliseconds
OFFLINE = (
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate --LabApp.news_url=None "
    "--LabApp.extension_manager=readonly"
)
NEAR_THE_END = "(e) => [e.getBoundingClientRect().right - 5, e.getBoundingClientRect().top + 1]"
AT_REST = """async () => {
  const { outerNode } = jupyterapp.shell.currentWidget.content;
  for (let still = 0, place; still < 60; place = outerNode.scrollTop) {
    await new Promise(requestAnimationFrame);
    still = outerNode.scrollTop === place ? still + 1 : 0;
  }
}"""
EVALUATE = """async (expression) => {
  const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;
  const request = kernel.requestExecute({ code: "", user_expressions: { expression } });
  return (await request.done).content.user_expressions.expression;
}"""


def eventually(read, seconds=30):
    deadline = time.monotonic() + seconds
    while not (value := read()):
        assert time.monotonic() < deadline, "Timed out"
        time.sleep(0.1)
    return value


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    home = tmp_path_factory.mktemp("lab")
    folders = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [
        *("make", "--old-file=.venv/.book", "lab"),
        f"BIN={Path(sys.executable).parent}",
        f"NOTEBOOKS={home / 'notebooks'}",
        f"LAB_FLAGS=--no-browser --port={port} --expose-app-in-browser {OFFLINE}",
    ]
    environment = os.environ | {name: str(home / name) for name in folders}
    with subprocess.Popen(command, cwd=ROOT, env=environment, start_new_session=True) as make:

        def started():
            assert make.poll() is None, "make lab stopped"
            return next(home.glob("JUPYTER_RUNTIME_DIR/jpserver-*-open.html"), None)

        try:
            record = str(eventually(started, seconds=90)).replace("-open.html", ".json")
            yield SimpleNamespace(**json.loads(Path(record).read_text("utf-8")))
        finally:
            if make.poll() is None:
                os.killpg(make.pid, signal.SIGTERM)


@pytest.fixture
def page(browser):
    with browser.new_page(viewport={"width": 1280, "height": 900}) as page:
        page.set_default_timeout(PATIENCE)
        yield page


def open_notebook(page, lab, name):
    page.goto(f"{lab.url}lab/tree/{name}.ipynb?reset&token={lab.token}")
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
    )


def run_all(page):
    page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
    last = page.locator(".jp-CodeCell .jp-InputPrompt").last
    expect(last).to_have_text(re.compile(r"\[\d+\]"), timeout=PATIENCE)
    # JupyterLab may then scroll to the end, which would take a figure from under the mouse.
    page.evaluate(AT_REST)


def in_kernel(page, expression):
    result = page.evaluate(EVALUATE, expression)
    assert result["status"] == "ok", result
    return ast.literal_eval(result["data"]["text/plain"])


def test_the_server_is_on_loopback_and_wants_its_token(page, lab):
    assert lab.hostname == "127.0.0.1"
    assert page.request.get(f"{lab.url}api/contents").status == 403
    listing = page.request.get(f"{lab.url}api/contents?token={lab.token}").json()
    chapters = {f"{path.stem}.ipynb" for path in ROOT.glob("book/[0-9]*.md")}
    assert {entry["name"] for entry in listing["content"]} == chapters


@pytest.mark.exhaustive
def test_opening_and_saving_a_notebook_does_not_count_as_changing_it(page, lab):
    path = Path(lab.root_dir) / "01-gaussians.ipynb"
    before = path.read_bytes()
    open_notebook(page, lab, path.stem)
    page.wait_for_function(
        "jupyterapp.shell.currentWidget.model.getMetadata('language_info').version"
    )
    page.evaluate("jupyterapp.shell.currentWidget.context.save()")
    assert path.read_bytes() != before
    assert is_untouched(path.read_bytes())


def test_a_slider_and_its_trait_follow_each_other(page, lab):
    open_notebook(page, lab, "04-priors")
    run_all(page)
    figure = page.locator('[data-figure="Lengthscale"]').first
    slider = figure.get_by_role("slider")

    def drawing():
        return figure.locator("svg").first.inner_html()

    slider.press("End")
    eventually(lambda: in_kernel(page, "figure.lengthscale") == 10)
    at_end, position = drawing(), slider.input_value()

    in_kernel(page, "setattr(figure, 'lengthscale', 0.3)")
    eventually(lambda: drawing() != at_end)
    assert float(slider.input_value()) < float(position)
    in_kernel(page, "setattr(figure, 'lengthscale', 10)")
    eventually(lambda: drawing() == at_end)

    own = page.locator(".widget-interact").last
    own.scroll_into_view_if_needed()
    plot = own.locator("img").first.get_attribute("src")
    own.get_by_role("slider").first.click()
    page.mouse.click(*own.locator(".noUi-base").first.evaluate(NEAR_THE_END))
    expect(own.locator("img").first).not_to_have_attribute("src", plot, timeout=PATIENCE)


@pytest.mark.exhaustive
def test_a_dragged_point_reaches_the_kernel(page, lab):
    open_notebook(page, lab, "05-noise-free")
    run_all(page)
    grip = page.locator(".gp-grip").first
    points = f"figure.{grip.get_attribute('data-trait')}"
    before = in_kernel(page, points)
    grip.hover()
    box = grip.bounding_box()
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 2 + 40, box["y"] + box["height"] / 2 + 30, steps=4)
    page.mouse.up()
    eventually(lambda: in_kernel(page, points) != before)
    (x, y), *others = in_kernel(page, points)
    assert x > before[0][0]
    assert y < before[0][1]
    assert others == list(before[1:])


@pytest.mark.exhaustive
def test_a_reopened_notebook_asks_for_all_its_cells_to_be_run(page, lab):
    cell = nbformat.v4.new_code_cell("from gpcore import live\nfigure = live.Lengthscale()\nfigure")
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python"}}
    notebook = nbformat.v4.new_notebook(cells=[cell], metadata=kernel)
    nbformat.write(notebook, Path(lab.root_dir) / "saved.ipynb")
    open_notebook(page, lab, "saved")
    page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
    sentence = page.get_by_text("Choose Run All Cells to draw the figure.")
    page.locator(".gp-value").fill("0.3")
    page.keyboard.press("Enter")
    eventually(lambda: in_kernel(page, "figure.lengthscale") == 0.3)
    expect(sentence).to_be_hidden()

    page.evaluate("jupyterapp.shell.currentWidget.context.save()")
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    open_notebook(page, lab, "saved")
    error = page.get_by_text("Error displaying widget")
    error.wait_for(state="attached")
    expect(error).to_be_hidden()
    expect(sentence).to_be_visible()


@pytest.mark.exhaustive
def test_the_playground_takes_a_kernel_from_python_and_returns_its_fit(page, lab):
    source = """from gpcore import RBF, Periodic, live
points = [(1990 + i, 300 + i + 5 * (i % 2)) for i in range(12)]
figure = live.Playground(kernel=RBF(3.0, 20), points=points)
figure"""
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python"}}
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)], metadata=kernel)
    nbformat.write(notebook, Path(lab.root_dir) / "playground.ipynb")
    open_notebook(page, lab, "playground")
    run_all(page)
    page.get_by_role("button", name="Fit", exact=True).click()
    eventually(lambda: in_kernel(page, "figure.kernel[0]['lengthscale']") != 3)
    assert 300 < in_kernel(page, "figure.mean") < 316
    in_kernel(page, "[setattr(figure, 'kernel', RBF(3.0, 20) * Periodic())]")
    expect(page.locator(".gp-title").first).to_have_text("Posterior: RBF × Periodic")


def test_formulas_are_typeset_solutions_fold_and_links_lead_to_their_targets(page, lab, small_book):
    write_notebooks(Book(small_book), Path(lab.root_dir) / "small")
    page.set_viewport_size({"width": 1280, "height": 500})
    open_notebook(page, lab, "small/02-planes")
    page.get_by_role("link", name="Exercise 1.1").click()
    exercise = page.get_by_role("paragraph").filter(has_text="Double the slope.")
    expect(exercise).to_be_in_viewport(timeout=30_000)

    notebook = page.locator(".jp-NotebookPanel").filter(has=exercise)
    code = notebook.locator("details code")
    expect(code).to_be_hidden()
    page.get_by_text("Solution to Exercise 1.1", exact=True).click()
    expect(code).to_have_text('print(r"$w_1$ and $w_2$", 2 * slope)', use_inner_text=True)

    expect(notebook.locator("mjx-container[display=true]")).to_have_count(3)
    expect(notebook.locator("mjx-merror")).to_have_count(0)
    notebook.get_by_role("link", name="Köppen (2000)").click()
    expect(notebook.get_by_role("listitem").filter(has_text="The curse of")).to_be_in_viewport()

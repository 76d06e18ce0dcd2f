"""The time from pressing Fit to each result of the page Your table, on the built site."""

import numpy as np
from in_page.your_table.reading import MOST_DESIGNS
from playwright.sync_api import FilePayload, Page

from benchmarks.built_site import browsing, site_parser
from benchmarks.emulation import friedman
from benchmarks.timing import print_header, print_row

# Each is the number of different runs, of inputs and of rows.
SIZES = [(100, 5, 100), (MOST_DESIGNS, 5, MOST_DESIGNS)]
STEPS = {"fit": "First picture", "check": "Check", "effects": "Effects", "suggest": "Next 4 runs"}
# Timed in the page: from the click to the frame that shows each part, and then one slider move.
FIT = """async () => {
  const change = (element, options) => new Promise((done) =>
    new MutationObserver(() => requestAnimationFrame(done)).observe(element, options));
  const seconds = {}, results = document.getElementById("table-results");
  let start = performance.now();
  document.getElementById("table-fit").click();
  while (!seconds.suggest) {
    await change(results, { attributeFilter: ["data-state"], subtree: true });
    if (results.dataset.state === "stopped") throw new Error("The page stopped before the end.");
    for (const { dataset } of results.querySelectorAll("[data-step][data-state=done]")) {
      seconds[dataset.step] ??= (performance.now() - start) / 1000;
    }
  }
  const slider = results.querySelector("[type=range]");
  start = performance.now();
  slider.value = 0;
  slider.dispatchEvent(new Event("input"));
  await change(results.querySelector("#table-slices-part [data-slot=lead]"), { childList: true });
  return { ...seconds, slider: (performance.now() - start) / 1000 };
}"""


def table(designs: int, inputs: int, rows: int) -> FilePayload:
    """Friedman's first function with noise. With over five inputs, the others do nothing."""
    rng = np.random.default_rng(0)
    X = rng.random((designs, max(inputs, 5))).round(3)[np.arange(rows) % designs]
    y = friedman(X) + rng.normal(size=rows)
    lines = [[*(f"x{j}" for j in range(inputs)), "y"], *np.c_[X[:, :inputs], y.round(2)].tolist()]
    text = "\n".join(",".join(map(str, line)) for line in lines)
    return {"name": "friedman.csv", "mimeType": "text/csv", "buffer": text.encode()}


def measure(page: Page, file: FilePayload) -> list[str]:
    page.locator("#table-file").set_input_files(file)
    page.locator("#table-setup").wait_for(timeout=0)
    if problem := page.locator("#table-fault").text_content():
        raise RuntimeError(f"{file['name']} was refused: {problem}")
    seconds = page.evaluate(FIT)
    return [*(f"{seconds[step]:.1f}" for step in STEPS), f"{seconds['slider']:.2f}"]


def main() -> None:
    parser = site_parser(__doc__)
    parser.add_argument("--size", nargs=3, type=int, action="append", help="runs, inputs, rows")
    options = parser.parse_args()
    titles = (f"{title} (s)" for title in [*STEPS.values(), "One move of a slider"])
    print_header("Different runs", "Inputs", "Rows", *titles)
    with browsing(options.site) as visit:
        for size in options.size or SIZES:
            with visit("book/your-table.html") as page:
                print_row(*(f"{n:,}" for n in size), *measure(page, table(*size)))


if __name__ == "__main__":
    main()

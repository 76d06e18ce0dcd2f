"""Runs every open cell in the page's own Python: how long it takes, and whether it prints the same.

It then times each page's tasks.

python -m benchmarks.cells [--site _build/html] [PAGE ...]
"""

import re
import sys
from dataclasses import dataclass
from decimal import Decimal

import numpy as np
from playwright.sync_api import Page

from benchmarks.built_site import browsing, site_parser
from benchmarks.tasks import later_results
from benchmarks.timing import print_header, print_row

SLOW_SECONDS = 2
OPEN_CELLS = ".runs-here:not(.tag_hide-input)"
NUMBER = re.compile(r"([-+−]?\d+(?:,\d{3})*(?:\.\d*)?(?:e[-+]?\d+)?)")
# A run of the optimiser magnifies rounding, so its numbers differ between processors too.
OPTIMISES = re.compile(r"\b(Optimizer|minimize|compare|run)\(")
ROUNDING_ERRORS = (1e-18, 1e-10)
# Timed in the page, from the click to the result. Code in place of the book's is optional.
RUN = """(root, edit) => new Promise((done) => {
  const text = (css) => [...root.querySelectorAll(css)].map((each) => each.textContent).join("");
  const source = (input) => input.querySelector("pre").textContent;
  const inputs = document.querySelectorAll(".cell_input");
  const uses = JSON.parse(root.querySelector(".task-buttons").dataset.uses);
  const [code, above] = [source(root), uses.map((number) => source(inputs[number]))];
  const shown = text(".cell_output pre");
  if (edit) {
    root.querySelector(".task-edit").click();
    root.querySelector("textarea").value = edit;
  }
  const start = performance.now();
  root.querySelector(".task-run").click();
  new MutationObserver(() => root.dataset.result && done({
    code, above, shown,
    printed: text(".task-output"),
    error: root.dataset.result === "ran" ? "" : text(".task-message"),
    should_fail: root.classList.contains("tag_raises-exception"),
    seconds: (performance.now() - start) / 1000,
  })).observe(root, { attributeFilter: ["data-result"] });
})"""


@dataclass
class Run:
    """`above` has the code of the cells that this one uses. `shown` is the book's output."""

    code: str
    above: list[str]
    shown: str
    printed: str
    error: str
    should_fail: bool
    seconds: float

    @property
    def optimises(self) -> bool:
        return any(map(OPTIMISES.search, [self.code, *self.above]))

    @property
    def fault(self) -> str:
        if self.should_fail:
            return "" if self.error else f"{self.code}\nran, where the book shows an error"
        if self.error:
            return f"{self.code}\nfailed: {self.error}"
        if self.optimises or agree(self.shown, self.printed):
            return ""
        return f"{self.code}\nThe book shows:\n{self.shown}\nThe page printed:\n{self.printed}"


def agree(shown: str, printed: str) -> bool:
    """The same words, spaces apart, and the same numbers to the digits shown."""
    first, second = (NUMBER.split(text) for text in (shown, printed))
    words = (["".join(each.split()) for each in parts[::2]] for parts in (first, second))
    return next(words) == next(words) and all(map(_same_number, first[1::2], second[1::2]))


def _same_number(*texts: str) -> bool:
    a, b = (Decimal(text.replace(",", "").replace("−", "-")) for text in texts)
    if not re.search("[.e]", "".join(texts)):
        return a == b
    # A value on the edge between two last digits can fall either way. Beyond nine digits, and in a
    # number that should be zero, what is printed is rounding error.
    last_digit = Decimal(10) ** min(int(each.as_tuple().exponent) for each in (a, b))
    low, high = ROUNDING_ERRORS
    are_zero = all(not each or low < abs(each) < high for each in (a, b))
    return are_zero or abs(a - b) <= max(last_digit, abs(a) / 10**9)


def run_cells(page: Page) -> list[Run]:
    """Every open cell that runs on this page, solutions too, from the top down."""
    page.locator("details").evaluate_all("all => all.forEach(d => d.open = true)")
    return [Run(**cell.evaluate(RUN)) for cell in page.locator(OPEN_CELLS).all()]


def main() -> None:
    parser = site_parser(__doc__)
    parser.add_argument("pages", nargs="*", help="such as 04-priors; by default, all")
    site, wanted = vars(parser.parse_args()).values()
    files = [f for f in sorted(site.glob("book/**/*.html")) if "runs-here" in f.read_text("utf-8")]
    runs, later = [], []
    tasks: list[list[str]] = []
    with browsing(site) as visit:
        print_header("Page", "Cells", "First result (s)", "Each later cell (s)")
        for file in (file for file in files if not wanted or file.stem in wanted):
            with visit(file.relative_to(site)) as page:
                found = run_cells(page)
                tasks += later_results(page)
            if found:
                runs += found
                later += [run.seconds for run in found[1:]]
                each = " ".join(f"{run.seconds:.1f}" for run in found[1:])
                print_row(file.stem, len(found), f"{found[0].seconds:.1f}", each)
    quick = np.mean(np.less(later, SLOW_SECONDS))
    print(f"\nOf {len(later)} later cells, {quick:.0%} take under {SLOW_SECONDS} s.")
    print(f"In all, {len(runs)} ran.")
    print_header("Task", "Later result, right (s)", "Wrong (s)")
    for row in tasks:
        print_row(*row)
    if faults := [run.fault for run in runs if run.fault]:
        sys.exit("\n\n".join(faults))


if __name__ == "__main__":
    main()

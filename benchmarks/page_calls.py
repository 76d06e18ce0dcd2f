"""The elapsed time of each public call in the page's own Python, run from a cell."""

import json
from pathlib import Path

from playwright.sync_api import Page

from benchmarks import workload
from benchmarks.built_site import browsing, site_parser
from benchmarks.cells import OPEN_CELLS, RUN, Run
from benchmarks.timing import milliseconds, print_header, print_row

CELL = """
import json, time
calls = GROUPS[{group!r}].calls(*{size})
print(json.dumps([[call.name, call.size, timed(call.job, time.perf_counter)] for call in calls]))
"""


def run_code(page: Page, code: str) -> Run:
    """In place of the page's first open cell."""
    run = Run(**page.locator(f"section > {OPEN_CELLS}").first.evaluate(RUN, code))
    if run.error:
        raise RuntimeError(f"The cell failed: {run.error}")
    return run


def start_python(page: Page) -> None:
    sizes: dict[str, int] = {}
    page.on("response", lambda r: sizes.update({r.url: int(r.headers.get("content-length", 0))}))
    seconds = run_code(page, "import gpcore").seconds
    ours = sum(size for url, size in sizes.items() if "/pyodide-" not in url)
    print_header("The first Run, of `import gpcore` (s)", "Downloaded (MB)", "The book's own code")
    print_row(f"{seconds:.1f}", f"{sum(sizes.values()) / 1e6:.1f}", f"{ours / 1e6:.2f}")


def measure(page: Page, group: str, size: workload.Size) -> list[tuple[str, str, float]]:
    code = Path(workload.__file__).read_text("utf-8") + CELL.format(group=group, size=size)
    return json.loads(run_code(page, code).printed)


def main() -> None:
    parser = site_parser(__doc__)
    parser.add_argument("groups", nargs="*", help=f"of {list(workload.GROUPS)}; by default, all")
    options = parser.parse_args()
    with browsing(options.site) as visit, visit("book/01-gaussians.html") as page:
        start_python(page)
        print_header("Call", "Small input", "ms", "Large input", "ms")
        for name in options.groups or workload.GROUPS:
            group = workload.GROUPS[name]
            both = (measure(page, name, size) for size in (group.small, group.large_in_page))
            for (call, small, brief), (_, large, long) in zip(*both, strict=True):
                print_row(call, small, milliseconds(brief), large, milliseconds(long))


if __name__ == "__main__":
    main()

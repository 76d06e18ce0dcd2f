"""How long the playground takes to redraw and to fit, beside the figure of noisy observations.

Moves are timed as in `benchmarks.redraw`, on the page's own thread. The sums, which a worker does
during a drag, are timed by a click, which makes them on the page.
"""

import os
from typing import Any

import numpy as np
from playwright.sync_api import Browser, Page

from benchmarks.chromium import chromium
from benchmarks.redraw import MOVES, show, time_moves
from benchmarks.timing import print_header, print_row
from gpcore import RBF, Linear, Matern, Periodic, live

KERNELS = {"Matérn": Matern(), "Three parts": RBF() * Periodic() + Linear(0.1, 1)}
WIDE = "--gp-widest: 980px"
FIT = """async () => {
  const button = document.querySelector(".gp-primary");
  const begun = performance.now();
  button.click();
  while (button.textContent !== "Fit") await new Promise((later) => setTimeout(later, 5));
  return (performance.now() - begun) / 1000;
}"""


def cpu_times(browser: Browser, page: Page, moves: list[tuple[str, list[Any], bool]]) -> list[str]:
    time_moves(browser, page, *moves[0])  # starts the worker
    return [f"{time_moves(browser, page, *each).cpu_ms:.1f}" for each in moves]


def main() -> None:
    rng = np.random.default_rng(0)
    lengthscales = np.geomspace(0.1, 10, MOVES).tolist()
    phases = np.linspace(0.01, 0.99, MOVES).tolist()
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 1012, "height": 900})
        print(f"Chromium {browser.version}, {os.cpu_count()} cores. Medians of CPU time, in ms.")
        print_header("Figure", "Points", "Slider", "A click", "Play", "Fit (s)")
        for name in ("Lengthscale", "NoisyConditioning"):
            show(page, figure := getattr(live, name)(), WIDE)
            moves = [("lengthscale", lengthscales, as_clicks) for as_clicks in (False, True)]
            count = str(len(getattr(figure, "points", ())))
            print_row(name, count, *cpu_times(browser, page, moves), "", "")
        for n in (12, 50, 200):
            X = rng.uniform(0, 10, n)
            points = np.c_[X, 0.6 * np.sin(4 * X) + 0.2 * X - 1 + rng.normal(0, 0.1, n)]
            for name, kernel in KERNELS.items():
                show(page, figure := live.Playground(points=points, kernel=kernel, axes={}), WIDE)
                first, *others = figure.kernel
                kernels = [[first | {"lengthscale": each}, *others] for each in lengthscales]
                moves = [("kernel", kernels, False), ("kernel", kernels, True)]
                times = cpu_times(browser, page, [*moves, ("phase", phases, True)])
                print_row(f"Playground: {name}", str(n), *times, f"{page.evaluate(FIT):.1f}")


if __name__ == "__main__":
    main()

"""Frames a second while a slider of `interact` moves, for sample paths on 100 points."""

from benchmarks.built_site import browsing, site_parser
from benchmarks.timing import print_header, print_row

SECONDS = 3
CELL = """import numpy as np
from gpcore import GP, Kernel, Matern
from gpcore.tasks import interact, plot

class Mine(Kernel):
    def matrix(self, X1, X2):
        return 1 / (1 + (X1 - X2.T) ** 2)

x = np.linspace(0, 10, 100)

@interact(lengthscale=(0.1, 5.0, 0.01))
def draw(lengthscale=1.0):
    plot(x, GP({kernel}).sample(x / lengthscale, n_samples={paths}, rng=0), ylim=(-4, 4))
"""
# Moves the slider at every frame, and counts the frames that show new paths.
DRAG = """(root, seconds) => new Promise((done) => {
  const slider = root.querySelector("[type=range]");
  let [frames, moves, hasChanged] = [0, 0, false];
  new MutationObserver(() => (hasChanged = true))
    .observe(root.querySelector(".gp-plot"), { subtree: true, attributeFilter: ["d"] });
  const start = performance.now();
  (function move() {
    frames += hasChanged;
    hasChanged = false;
    const elapsed = (performance.now() - start) / 1000;
    if (elapsed > seconds) return done(frames / elapsed);
    slider.value = (3 * ++moves) % slider.max;
    slider.dispatchEvent(new Event("input"));
    requestAnimationFrame(move);
  })();
})"""


def main() -> None:
    site = site_parser(__doc__).parse_args().site
    with browsing(site) as visit, visit("book/04-priors.html") as page:
        cell = page.locator("section > .runs-here:not(.tag_hide-input)").first
        cell.locator(".task-edit").click()
        print_header("Kernel", "Paths", "Frames a second")
        for kernel, paths in [("Matern()", 3), ("Mine()", 3), ("Matern()", 30)]:
            cell.locator("textarea").fill(CELL.format(kernel=kernel, paths=paths))
            cell.locator(".task-run").click()
            cell.locator(".gp-plot").wait_for(timeout=0)
            print_row(f"`{kernel}`", str(paths), f"{cell.evaluate(DRAG, SECONDS):.0f}")


if __name__ == "__main__":
    main()

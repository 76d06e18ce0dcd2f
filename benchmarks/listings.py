"""Run the book's BoTorch listings, and fail unless they agree with gpcore.

python -m benchmarks.listings
"""

import contextlib
import io
import re
import runpy
import sys
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from benchmarks.timing import print_header, print_row
from gpcore import Optimizer

BOOK = Path(__file__).parents[1] / "book"
CODE_CELL = re.compile(r"^```\{code-cell\}.*\n(?::.*\n)*((?s:.*?))^```$", re.MULTILINE)


def run_listing(name: str) -> dict[str, Any]:
    """The variables that a file in book/listings leaves behind."""
    return runpy.run_path(str(BOOK / "listings" / name))


def run_page(name: str, only_cells_with: str = "") -> dict[str, Any]:
    """The variables that a page's cells leave behind: the very code that the reader sees."""
    variables: dict[str, Any] = {"np": np, "Optimizer": Optimizer}
    with contextlib.redirect_stdout(io.StringIO()):
        for cell in CODE_CELL.findall((BOOK / name).read_text(encoding="utf-8")):
            if only_cells_with in cell:
                exec(cell, variables)
    return variables


def compare(label: str, tensor: Any, ours: ArrayLike, tolerance: float) -> None:
    """Print the largest difference, and stop if it is over the tolerance."""
    difference = np.abs(tensor.detach().numpy().reshape(np.shape(ours)) - ours).max()
    print_row(label, f"{difference:.1e}", f"{tolerance:.0e}")
    if not difference <= tolerance:
        sys.exit(f"The BoTorch listing disagrees with gpcore: {label}")


def check_model() -> None:
    theirs = run_listing("botorch_model.py")
    ours = run_page("reference/libraries.md", only_cells_with="A_new")
    # Two searches stop at slightly different places, so fitted models agree less closely.
    for model, tolerance in [("given", 1e-9), ("fitted", 1e-3)]:
        compare(f"{model} model, mean", theirs[model].mean, ours[model].mean, tolerance)
        compare(f"{model} model, std", theirs[model].variance.sqrt(), ours[model].std, tolerance)


def check_step() -> None:
    theirs = run_listing("botorch_step.py")
    ours = run_page("11-expected-improvement.md", only_cells_with="X_raw")
    ranges = np.ptp(ours["box"], axis=1)
    fraction = theirs["candidate"] / theirs["torch"].tensor(ranges)
    compare("candidate, as a fraction of the box", fraction, ours["candidate"] / ranges, 1e-2)


def main() -> None:
    print_header("What", "BoTorch and `gpcore` differ by", "Allowed")
    check_model()
    check_step()


if __name__ == "__main__":
    main()

"""An error in the reader's code, in words that a beginner can act on."""

import re
import sys
import traceback

FAULTS = (Exception, SystemExit)  # but not KeyboardInterrupt, which is how a notebook stops a cell
# For errors whose own words would not help: a pattern for the error, one for its line, and advice.
ADVICE = [
    (
        "'return' outside function|expected an indented block after function",
        "",
        "Start this line with four spaces, to make it part of the function above",
    ),
    ("expected an indented block", "", "After a colon, start the next line with four more spaces"),
    (
        "unexpected indent|unindent does not match|inconsistent use of tabs",
        "",
        "The lines of one block must all start with the same number of spaces",
    ),
    (
        "",
        r"\^\s*[({]?\s*-\s*1\b",
        "Python has no `^-1` for the inverse of a matrix. `np.linalg.solve(K, r)` is K⁻¹r",
    ),
    (
        "invalid (non-printable )?character",
        "",
        "Type this line again: a pasted sign or space can look like Python's, and not be",
    ),
    (
        "invalid syntax",
        "^[%!]",
        "A line that starts with `%` or `!` runs only in an ordinary cell of the notebook",
    ),
    ("name '(plot|interact)' is not defined", "", "First import it from `gpcore.tasks`"),
    ("", r"\^\s*T\b", "The transpose of `B` is `B.T`"),
    (r"bitwise_xor|for \^", "", "In Python a power is `**`, not `^`"),
    ("converted to Python scalars", "", "The functions of `math` take one number at a time"),
    (
        "SlogdetResult|multiply sequence",
        "",
        "`slogdet` returns two numbers, the sign and the logarithm. Take the second, with `[1]`",
    ),
    ("'(numpy|math)' has no attribute 'ln'", "", "The natural logarithm is called `log`"),
    (
        "'numpy' has no attribute '(inv|det|slogdet|solve|cholesky|norm)'",
        "",
        "That function is in `np.linalg`",
    ),
    ("matmul: Input operand", "", "The shapes on the two sides of `@` do not fit. Print them"),
]


def frames(error: BaseException) -> list[tuple[str, int | None]]:
    """The file and line of each call that led to the error, innermost last."""
    found = [(each.filename, each.lineno) for each in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError):
        found.append((error.filename or "", error.lineno))
    return found


def last_line(error: BaseException, filename: str) -> int | None:
    return next((line for file, line in reversed(frames(error)) if file == filename), None)


def source_line(code: str, line: int | None) -> str:
    return "".join(code.split("\n")[line - 1 : line]).strip() if line else ""


def describe(error: BaseException, place: str, source: str) -> str:
    """`place`, such as " on line 3", follows the name. `source` is that line."""
    text = error.msg if isinstance(error, SyntaxError) else str(error)
    if isinstance(error, ModuleNotFoundError) and sys.platform == "emscripten":
        text = _not_in_the_page(error.name or "")
    advice = [
        say for said, typed, say in ADVICE if re.search(said, text) and re.search(typed, source)
    ]
    message = f"{type(error).__name__}{place}: {'. '.join([*advice[:1], text])[:500]}".rstrip(":. ")
    return message if message.endswith("?") else f"{message}."


def _not_in_the_page(module: str) -> str:
    text = (
        f"No module named {module!r}. The page has NumPy, gpcore and the standard library. SciPy, "
        "pandas, matplotlib and the book's own figures run in the notebook"
    )
    if re.match(r"matplotlib|pylab|seaborn|plotly|gpcore\.(plots|live)", module):
        return f"{text}. To draw here, use `from gpcore.tasks import plot`"
    if module.startswith("ipywidgets"):
        return f"{text}. For sliders here, use `from gpcore.tasks import interact`"
    return text

"""`interact`, which is ipywidgets' in a notebook. The site and its build handle it themselves."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from gpcore.tasks.isolation import is_silenced

Handler = Callable[[Callable[..., Any], dict[str, Any]], Any]


def _with_ipywidgets(function: Callable[..., Any], controls: dict[str, Any]) -> None:
    import ipywidgets

    ipywidgets.interact(function, **controls)


handler: Handler = _with_ipywidgets


def interact(function: Callable[..., Any] | None = None, /, **controls: Any) -> Any:
    """Gives each of a function's parameters a control, and calls it again whenever one moves.

    Write `interact(draw, lengthscale=(0.1, 10))`, or put `@interact(lengthscale=(0.1, 10))` above
    the function. `(low, high)` or `(low, high, step)` makes a slider, of whole numbers if all are
    whole. A list or a dictionary makes a menu, `True` or `False` a switch, and a string a box to
    type in. A slider or a menu starts at its parameter's default.
    """
    if function is None:
        return partial(interact, **controls)
    if not is_silenced():
        handler(function, controls)
    return function


@contextmanager
def handled_by(replacement: Handler) -> Iterator[None]:
    global handler
    before, handler = handler, replacement
    try:
        yield
    finally:
        handler = before

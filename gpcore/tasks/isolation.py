"""Keeps one run of the reader's code from changing the next, or the check that judges it.

This guards against accidents. Code that means harm is confined by the browser's sandbox.
"""

import builtins
import io
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from types import ModuleType
from typing import Any

import numpy as np

MOST_OUTPUT = 5000
Write = Callable[[str], Any]


def private(module: ModuleType) -> ModuleType:
    """A view of a module that keeps assignments, such as `np.pi = 3`, to itself."""
    view = ModuleType(module.__name__, module.__doc__)

    def read(name: str) -> Any:
        if name == "__all__" and not hasattr(module, name):
            return [each for each in dir(module) if not each.startswith("_")]
        value = getattr(module, name)
        return vars(view).setdefault(
            name, private(value) if isinstance(value, ModuleType) else value
        )

    vars(view).update(__getattr__=read, __dir__=lambda: dir(module))
    return view


def fresh_namespace() -> dict[str, Any]:
    """Globals for a script, in which each import gives a private view."""

    def load(name: str, _globals: Any = None, _locals: Any = None, *rest: Any, **named: Any) -> Any:
        return private(builtins.__import__(name, _globals, _locals, *rest, **named))

    return {"__name__": "__main__", "__builtins__": vars(builtins) | {"__import__": load}}


@contextmanager
def settings_restored() -> Iterator[None]:
    """Puts back what a function call can change for the whole interpreter."""
    depth = sys.getrecursionlimit()
    try:
        with warnings.catch_warnings(), np.errstate(), np.printoptions():
            yield
    finally:
        sys.setrecursionlimit(depth)


class _Output(io.TextIOBase):
    """Passes text on, until there has been too much."""

    def __init__(self, write: Write | None) -> None:
        self.send, self.room = write, MOST_OUTPUT

    def write(self, text: str) -> int:
        if self.send and text and self.room >= 0:
            self.send(text[: self.room])
            self.room -= len(text)
            if self.room < 0:
                self.send("\n[The rest of the output is not shown.]\n")
        return len(text)


@contextmanager
def printing_to(write: Write | None) -> Iterator[None]:
    output = _Output(write)
    with redirect_stdout(output), redirect_stderr(output):
        yield


def is_silenced() -> bool:
    """Whether what is printed goes nowhere. Then plots and sliders are not shown either."""
    return isinstance(sys.stdout, _Output) and sys.stdout.send is None

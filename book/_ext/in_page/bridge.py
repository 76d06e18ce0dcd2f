"""What worker.js calls: any function by its name, and the functions for tasks and cells."""

import dataclasses
import json
import sys
import time
from collections.abc import Callable
from fnmatch import fnmatch
from importlib import import_module, invalidate_caches
from io import BytesIO
from typing import Any
from zipfile import ZipFile

from gpcore import _progress
from gpcore.tasks import errors, sliders
from gpcore.tasks.check import check
from gpcore.tasks.isolation import printing_to
from gpcore.tasks.plotting import recording
from in_page.cells import Chapter, Report, showing_warnings
from in_page.plan import Cell

PROGRESS_SECONDS = 0.1  # between reports
Send = Callable[[str], Any]  # takes a message for the page, as JSON

_absent = {"openpyxl", "runs"}  # the downloads that wait until they are needed
_send: Send = print
_chapter = Chapter(lambda *step: _say(step=step))


class NotYetDownloaded(BaseException):
    """Not an Exception, so that it unwinds the whole call, which the page then makes again."""


def start(send: Send) -> None:
    global _send
    _send = send
    sys.addaudithook(_watch)


def install(part: str, archive: Any, folder: str) -> None:
    _absent.discard(part)  # first, since unpacking opens the very files that are watched
    ZipFile(BytesIO(archive.to_bytes())).extractall(folder)
    invalidate_caches()


def call(name: str, arguments: str, files: Any) -> bytes | None:
    """Sends the function's answer, unless that is bytes, which it returns."""
    module, _, function = name.rpartition(".")
    given = json.loads(arguments) | {key: bytes(data) for key, data in files.to_py().items()}
    _progress.listener = _throttled(lambda *progress: _say(progress=progress))
    try:
        with printing_to(_write):
            answer = getattr(import_module(module), function)(**given)
    except NotYetDownloaded as wanted:
        _say(wants=str(wanted))
    except errors.FAULTS as error:
        _say(raised=errors.describe(error, "", ""))
    else:
        if isinstance(answer, bytes):
            return answer
        _say(answer=answer)
    return None


def check_task(**request: Any) -> dict[str, Any]:
    """The report, with the `chart` that the reader's own code drew, if any."""
    with recording() as chart, sliders.handled_by(_refuse_sliders), showing_warnings():
        report = check(**request, write=_write)
    return vars(report) | {"chart": chart if chart.panels else None}


def run_cell(cells: list[dict[str, Any]], number: int) -> Report:
    return _chapter.run([Cell(**each) for each in cells], number, _write)


def move(number: int, call: int, settings: dict[str, Any]) -> Report:
    return _chapter.move(number, call, settings, _write)


def _refuse_sliders(*_: Any) -> None:
    raise RuntimeError("in the page, sliders work in a cell but not in a task")


def _watch(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "import" and arguments[0].split(".")[0] == "openpyxl":
        part = "openpyxl"
    elif event == "open" and fnmatch(str(arguments[0]), "*/gpcore/studies/*.jsonl"):
        part = "runs"
    else:
        return
    if part in _absent:
        raise NotYetDownloaded(part)


def _throttled(report: Callable[..., None]) -> Callable[..., None]:
    last = time.monotonic()

    def listener(*progress: Any) -> None:
        nonlocal last
        if time.monotonic() - last > PROGRESS_SECONDS:
            last = time.monotonic()
            report(*progress)

    return listener


def _write(text: str) -> None:
    _say(output=text)


def _say(**message: Any) -> None:
    try:
        _send(json.dumps(message, default=_plain, allow_nan=False))
    except ValueError:  # JavaScript's JSON has no NaN
        text = json.dumps(message, default=_plain)
        _send(json.dumps(json.loads(text, parse_constant=lambda _: None)))


def _plain(value: Any) -> Any:
    if dataclasses.is_dataclass(value):
        return {each.name: getattr(value, each.name) for each in dataclasses.fields(value)}
    return value.tolist()

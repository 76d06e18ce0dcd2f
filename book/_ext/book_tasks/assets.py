"""What the site needs to run Python. Only tasks.js and tasks.css load before Run is pressed."""

import os
import shutil
import zlib
from pathlib import Path
from typing import Any

from book_site.assets import write_static
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.errors import ConfigError

from book_tasks import archives, runtime
from gpcore.live.bundle import import_modules, to_json
from gpcore.tasks.definitions import TASKS

STATIC = Path(__file__).parent / "static"


def setup(app: Sphinx) -> None:
    app.connect("env-updated", write_assets)
    app.connect("html-page-context", link_class_page)
    app.add_css_file("tasks/tasks.css", priority=850)


def write_assets(app: Sphinx, env: BuildEnvironment) -> None:
    folder = Path(app.outdir) / "_static" / "tasks"
    write_static(app, "tasks/tasks.css", (STATIC / "tasks.css").read_text(encoding="utf-8"))
    has_tasks = any(label.startswith("task-") for label in env.domaindata["std"]["anonlabels"])
    if not (has_tasks or any("runs_python" in each for each in env.metadata.values())):
        return
    config = {
        "chapters": {name: task.chapter for name, task in TASKS.items()},
        "runtime": _python(app, folder),
    }
    for name, page in (("tasks", STATIC / "page.js"), ("class", STATIC / "class" / "page.js")):
        script = f"{import_modules(page=page)}page.start({to_json(config)});"
        (folder / f"{name}.js").write_text(f'(() => {{\n"use strict";\n{script}\n}})();\n', "utf-8")
    shutil.copy(STATIC / "class" / "class.css", folder)
    app.add_js_file("tasks/tasks.js", loading_method="defer")


def link_class_page(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    if 'id="class-form"' in context.get("body", ""):
        app.add_js_file("tasks/class.js", loading_method="defer")
        app.add_css_file("progress.css", priority=850)
        app.add_css_file("tasks/class.css", priority=860)


def _python(app: Sphinx, folder: Path) -> dict[str, Any] | None:
    """Writes Python's files. Returns each one's path, size and checksum, or None if it cannot."""
    try:
        installed = runtime.install(folder)
    except runtime.RuntimeMissingError as error:
        if os.environ.get("BOOK_RUNTIME") == "required":
            raise ConfigError(f"BOOK_RUNTIME is 'required', but {error}.") from None
        line = f"Python in the page was left out ({error}), so each task points to its notebook."
        app.connect("build-finished", lambda *_: print(line))
        return None
    files = installed | {"worker": Path(shutil.copy(STATIC / "worker.js", folder))}
    for role, contents in archives.contents().items():
        files[role] = archives.write(folder / f"{role}.zip", contents)
    return {
        role: {
            "path": file.relative_to(folder).as_posix(),
            "size": file.stat().st_size,
            "crc": zlib.crc32(file.read_bytes()),
            "onDemand": archives.ON_DEMAND.get(role),
        }
        for role, file in files.items()
    }

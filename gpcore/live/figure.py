"""The base class of the live figures."""

import json
from collections.abc import Mapping
from html import escape
from pathlib import Path
from typing import Any, ClassVar
from uuid import uuid4

from anywidget import AnyWidget
from IPython.display import display
from traitlets import Dict

from gpcore.live.bundle import ROOT, SHARED, import_modules, stylesheet, to_json
from gpcore.live.traits import State

# JupyterLab saves a widget's place in a notebook but not its state, and on reopening shows an error
# there. This second output is hidden unless that has happened, and then stands in for the error.
_NO_WIDGET = ".jp-OutputArea-child:not(:has(.jp-OutputArea-output > *))"
_STAND_IN = f"""<style>
{_NO_WIDGET}:has(+ * .gp-stand-in) {{ display: none; }}
{_NO_WIDGET} + * .gp-stand-in {{ display: block; }}
</style><p class="gp-stand-in" hidden>Choose Run All Cells to draw the figure.</p>"""


class LiveFigure(AnyWidget):
    """A widget whose output also carries HTML that mounts the same figure with no kernel.

    A subclass names its `script`, gives a `description` and declares its state as traits, whose
    controls appear in the order of declaration. Keywords set the starting state.
    """

    script: ClassVar[str]
    """The figure's JavaScript module, in `gpcore/live/figures`."""
    description: ClassVar[str]
    """The text alternative, and what a reader without JavaScript gets."""
    is_private: ClassVar[bool] = False
    """Whether the state may be the reader's own data, which a link then keeps from the server."""

    _config = Dict().tag(sync=True)

    def __init__(self, **state: Any) -> None:
        name, traits = type(self).__name__, self._state_traits()
        if unknown := state.keys() - traits.keys():
            raise TypeError(f"{name} has no setting {min(unknown)!r}. It has: {', '.join(traits)}.")
        start = {
            key: trait.validate(self, state.get(key, trait.default_value))
            for key, trait in traits.items()
        }
        config = {
            "name": name,
            "description": self.description,
            "isPrivate": self.is_private,
            "specs": [{"name": key, **trait.spec} for key, trait in traits.items()],
            "start": start,
            "data": self.data(),
        }
        self._css = stylesheet()
        self._esm = self._imports("notebook.js") + "export default host.widget(figure);"
        super().__init__(_config=json.loads(to_json(config)), **start)

    def data(self) -> dict[str, Any]:
        """Read-only values for the script, as `figure.data`: anything JSON holds, or arrays."""
        return {}

    @classmethod
    def _state_traits(cls) -> dict[str, Any]:
        return {
            name: trait
            for base in reversed(cls.__mro__)
            for name, trait in vars(base).items()
            if isinstance(trait, State)
        }

    def _state(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self._state_traits()}

    def _imports(self, host: str, loaded: Mapping[Path, str] | None = None) -> str:
        return import_modules(loaded, host=SHARED / host, figure=ROOT / "figures" / self.script)

    def markup(self, loaded: Mapping[Path, str] | None = None) -> str:
        """HTML, without styles, that mounts the figure. `loaded` is as in `import_modules`."""
        element_id = f"gp-{uuid4().hex}"
        config = to_json({**self._config, "start": self._state()})
        return (
            f'<div class="gp-figure" data-figure="{type(self).__name__}" id="{element_id}">'
            f'<p class="gp-description">{escape(self.description)}</p></div>\n'
            f'<script type="module">\n{self._imports("page.js", loaded)}'
            f'host.mountOnPage(document.getElementById("{element_id}"), figure, {config});'
            "\n</script>"
        )

    def _repr_mimebundle_(self, **kwargs: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        # A front end shows one form only: the widget if it can, and otherwise the HTML.
        data, metadata = super()._repr_mimebundle_(**kwargs) or ({}, {})
        html = f"<style>{self._css}</style>\n{self.markup()}"
        return {**data, "text/plain": self.description, "text/html": html}, metadata

    def _ipython_display_(self) -> None:
        data, metadata = self._repr_mimebundle_()
        display(data, metadata=metadata, raw=True)
        display({"text/html": _STAND_IN, "text/plain": ""}, raw=True)

    def __repr__(self) -> str:
        settings = ", ".join(f"{name}={value!r}" for name, value in self._state().items())
        return f"{type(self).__name__}({settings})"

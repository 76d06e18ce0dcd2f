"""The numbers of figures, exercises and equations."""

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

NOUNS = {"figure": "Figure", "exercise": "Exercise", "displaymath": "Equation"}


def setup(app: Sphinx) -> None:
    app.connect("env-get-updated", number_only_chapters, priority=600)  # once Sphinx has numbered


def number_only_chapters(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """Sphinx counts on through the other pages, where a lone figure would be "Figure 2"."""
    for page, numbers in env.toc_fignumbers.items():
        if not env.toc_secnumbers.get(page):
            numbers.pop("figure", None)
    return []


def names(env: BuildEnvironment, page: str) -> dict[str, str]:
    """Such as "Figure 12.2", by anchor."""
    return {
        anchor: f"{noun} {'.'.join(map(str, number))}"
        for kind, noun in NOUNS.items()
        for anchor, number in env.toc_fignumbers.get(page, {}).get(kind, {}).items()
    }

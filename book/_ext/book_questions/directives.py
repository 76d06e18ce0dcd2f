"""A question and an answer box on their page. The build holds each to the result of its check."""

import json
import re
from html import escape
from typing import Any, ClassVar

from docutils import nodes
from docutils.parsers.rst.directives import unchanged_required
from docutils.statemachine import StringList
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective
from sphinx.writers.html5 import HTML5Translator

from book_questions import checks
from book_questions.names import plain_text
from book_questions.source import Choice, read_number, read_question, read_tolerance, title

BUTTON = '<button class="question-check">Check</button>'
VERDICT = '<span class="question-verdict" role="status"></span>'
CHECK_ERROR = 1e-6  # relative. A check may find an exact answer by finite differences.


class Tag(nodes.General, nodes.Element):
    """An HTML element, of the kind `tag`, with the attributes `html`."""


def _tag(tag: str, classes: str, *children: nodes.Node, **html: Any) -> Tag:
    attributes = {name.replace("_", "-"): str(value) for name, value in html.items()}
    return Tag("", *children, tag=tag, classes=classes.split(), html=attributes)


def _raw(html: str) -> nodes.raw:
    return nodes.raw(text=html, format="html")


class Checked(SphinxDirective):
    """What the two directives share: a label, a prompt and a check."""

    required_arguments = 1
    has_content = True
    needed: ClassVar[list[str]]

    def run(self) -> list[nodes.Node]:
        self.label = f"{self.name}-{self.arguments[0]}"
        try:
            if not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", self.arguments[0]):
                raise ValueError("a label is lower-case words joined by hyphens")
            if missing := [option for option in self.needed if option not in self.options]:
                raise ValueError(
                    f"{missing[0]} is missing, or has several lines and no --- round it"
                )
            root = self.build()
            if self.env.config.nb_execution_mode != "off":
                self.verify(self._result())
        except ValueError as error:
            raise self.error(f"{self.name} {self.arguments[0]}: {error}") from None
        root["html"] |= {f"data-{self.name}": self.arguments[0], "method": "dialog"}
        root["html"] |= {"autocomplete": "off", "aria-labelledby": f"{self.label}-prompt"}
        root["names"].append(self.label)
        self.set_source_info(root)
        self.state.document.note_explicit_target(root)
        return [root]

    def build(self) -> Tag:
        raise NotImplementedError

    def verify(self, result: Any) -> None:
        raise NotImplementedError

    def _result(self) -> Any:
        result = checks.results(self.env.temp_data.get("epilogue", [])).get(self.label)
        if result is None:
            raise ValueError("its check did not run, since this page is no notebook or has failed")
        if "error" in result:
            raise ValueError(f"its check failed with {result['error']}")
        return result["value"]

    def parse(self, text: str, parent: Tag, line: int = 0) -> Tag:
        self.state.nested_parse(StringList(text.splitlines()), self.content_offset + line, parent)
        return parent

    def prompt(self, text: str) -> Tag:
        prompt = self.parse(text, _tag("div", "question-prompt"))
        prompt["ids"].append(f"{self.label}-prompt")
        return prompt


class Question(Checked):
    option_spec: ClassVar = dict.fromkeys(["figure", "start", "state", "check"], unchanged_required)
    needed: ClassVar = ["check"]

    def build(self) -> Tag:
        prompt, self.choices = read_question("\n".join(self.content))
        figure = self.options.get("figure")
        right = next(choice for choice in self.choices if choice.is_right)
        root = _tag("form", "admonition question", data_right=right.key)
        root += _raw(f'<p class="admonition-title">{title(self.options)}</p>')
        root += self.prompt(prompt)
        root += _tag(
            "div",
            "question-choices no-search",
            *map(self._choice, self.choices),
            role="radiogroup",
            aria_labelledby=f"{self.label}-prompt",
        )
        root += _raw(f'<div class="question-buttons">{BUTTON}{VERDICT}</div>')
        root += _raw('<div class="question-reply" role="status"></div>')
        if figure:
            root["html"]["data-question-figure"] = figure
            link = f'<a href="#{escape(nodes.make_id(figure))}">See it in the figure</a>'
            root += _raw(f'<p class="question-see" hidden>{link}</p>')
        states = {name: self._state(name) for name in ("start", "state") if name in self.options}
        if loose := states.get("start", {}).keys() - states.get("state", {}).keys():
            raise ValueError(f":start: sets {min(loose)!r}, so :state: must say where that ends")
        root["html"] |= {f"data-{name}": json.dumps(state) for name, state in states.items()}
        summary = _raw("<summary>The answer, and every reply</summary>")
        replies = map(self._reply, self.choices)
        root += _tag("details", "dropdown question-answer no-search", summary, *replies)
        return root

    def _state(self, option: str) -> dict[str, Any]:
        if "figure" not in self.options:
            raise ValueError(f":{option}: needs a :figure:")
        try:
            return json.loads(self.options[option]) | {}
        except (TypeError, ValueError):
            raise ValueError(f':{option}: must be a JSON object, like {{"seed": 2}}') from None

    def _words(self, choice: Choice) -> Tag:
        words, messages = self.state.inline_text(choice.text, self.lineno + choice.line)
        return _tag("span", "question-words", *words, *messages)

    def _choice(self, choice: Choice) -> Tag:
        words = self._words(choice)
        name = f' aria-label="{escape(plain_text(words))}"' if words.next_node(nodes.math) else ""
        radio = _raw(f'<input type="radio" name="choice" value="{choice.key}"{name}>')
        label = _tag("label", "question-choice", radio, words)
        label["key"] = choice.key
        return label

    def _reply(self, choice: Choice) -> Tag:
        verdict = _raw(f"<b>{'Right' if choice.is_right else 'Wrong'}:</b> ")
        heading = _tag("p", "question-heading", verdict, self._words(choice))
        reply = self.parse(choice.reply, _tag("div", "", data_reply=choice.key), choice.line + 1)
        return _tag("div", "question-right" if choice.is_right else "", heading, reply)

    def verify(self, result: Any) -> None:
        marks = [choice.is_right for choice in self.choices]
        if not isinstance(result, list) or list(map(type, result)) != [bool] * len(marks):
            raise ValueError(
                f"its check must give True or False for each of the {len(marks)} choices, "
                f"in order, not {result!r:.200}"
            )
        if result != marks:
            raise ValueError(f"the choices are marked {marks}, but its check gives {result}")


class Answer(Checked):
    option_spec: ClassVar = dict.fromkeys(["value", "unit", "check"], unchanged_required)
    needed: ClassVar = ["value", "check"]

    def build(self) -> Tag:
        if not (prompt := "\n".join(self.content).strip()):
            raise ValueError("say in its body which number is wanted")
        self.value = read_number(self.options["value"])
        self.tolerance, self.is_rounded = read_tolerance(prompt, self.options["value"])
        percent = self.options["value"].endswith("%")
        units = [unit.strip() for unit in self.options.get("unit", "").split(",") if unit]
        wanted = {"value": self.value, "tolerance": self.tolerance, "percent": percent}
        root = _tag("form", "answer", data_wanted=json.dumps(wanted | {"units": units}))
        # Not a number field, nor a phone's number pad: they refuse commas, signs or fractions.
        box = (
            f'<input type="text" name="number" aria-labelledby="{self.label}-prompt" '
            'maxlength="40" autocapitalize="off" spellcheck="false" placeholder="A number">'
        )
        box += "%" if percent else escape("".join(units[:1]))
        root += self.prompt(prompt)
        root += _raw(f'<div class="question-buttons">{box}{BUTTON}{VERDICT}</div>')
        return root

    def verify(self, result: Any) -> None:
        if type(result) not in (int, float):
            raise ValueError(f"its check must give one number, not {result!r:.200}")
        # An estimate must leave the reader's own estimate some room.
        allowed = self.tolerance if self.is_rounded else self.tolerance / 2
        if not abs(result - self.value) <= max(allowed, CHECK_ERROR * abs(self.value)):
            raise ValueError(
                f"its check gives {result:.6g}, which is not within {allowed:.3g} "
                f"of {self.options['value']}"
            )


def setup(app: Sphinx) -> None:
    app.add_directive("question", Question)
    app.add_directive("answer", Answer)
    app.add_node(Tag, html=(_open, _close))


def _open(translator: HTML5Translator, node: Tag) -> None:
    translator.body.append(translator.starttag(node, node["tag"], "", **node["html"]))


def _close(translator: HTML5Translator, node: Tag) -> None:
    translator.body.append(f"</{node['tag']}>")

"""Readers' records, exported files and links from the release mean what they meant.

docs/questions.md gives the rule. These tests read the chapters' source, and need no build.
"""

import json
import re
from pathlib import Path

import pytest
from book_questions.checks import PARSER
from book_questions.source import read_number, read_question, read_tolerance
from docutils.parsers.rst.directives.misc import TestDirective as AnyDirective
from myst_parser.parsers.directives import parse_directive_text

from tests.pages import ROOT

# What `items_of` gave for each page at 76c4d8e.
RELEASED = json.loads(Path(__file__).with_name("released_items.json").read_text("utf-8"))


def directives(text):
    for token in PARSER.parse(text):
        if token.type in ("fence", "colon_fence") and token.info.startswith("{"):
            kind, _, label = token.info.strip().partition(" ")
            if kind in ("{question}", "{answer}"):
                parsed = parse_directive_text(AnyDirective, "", token.content)
                yield kind, label, parsed.options, "\n".join(parsed.body)
            else:
                yield from directives(token.content)


def items_of(text):
    """Each question's mark for each choice, each box's value and tolerance, and the figures."""
    items = {"questions": {}, "answers": {}}
    for kind, label, options, body in directives(text):
        if kind == "{question}":
            items["questions"][label] = {each.key: each.is_right for each in read_question(body)[1]}
        else:
            value = options["value"]
            items["answers"][label] = [read_number(value), read_tolerance(body, value)[0]]
    shown = re.findall(r"^(?:\w+ = )?live\.(\w+)\(.*\)\n(?:\w+\n)?```", text, re.MULTILINE)
    return items | {"figures": shown}


@pytest.fixture(scope="module", params=RELEASED)
def editions(request):
    return RELEASED[request.param], items_of((ROOT / f"{request.param}.md").read_text("utf-8"))


def test_every_label_is_still_on_its_page(editions):
    then, now = editions
    for kind in ("questions", "answers"):
        assert then[kind].keys() - now[kind].keys() == set(), "Replace it under the same label."


def test_every_choice_that_a_reader_made_keeps_its_mark(editions):
    then, now = editions
    flipped = [
        label
        for label, marks in then["questions"].items()
        for key, mark in marks.items()
        if now["questions"].get(label, {}).get(key, mark) != mark
    ]
    assert flipped == [], "Reword the choice, since records are marked again by its text."


def test_every_right_number_is_still_right(editions):
    then, now = editions
    for label in then["answers"].keys() & now["answers"].keys():
        value, tolerance = now["answers"][label]
        old_value, old_tolerance = then["answers"][label]
        assert abs(old_value - value) <= tolerance + 1e-12, label
        # marking.js lets a stored mark stand within a tenth of the value.
        furthest = abs(old_value - value) + old_tolerance
        assert furthest <= max(tolerance, abs(value) / 10) + 1e-12, label


def test_every_figure_that_a_link_can_name_is_still_on_its_page(editions):
    """A figure's link and its lecture link hold its class's name, and a second one's Name-2."""
    then, now = editions
    lost = [
        name for name in then["figures"] if now["figures"].count(name) < then["figures"].count(name)
    ]
    assert lost == []

"""Reads the text of a question or an answer box, for the page and for the notebook alike."""

import math
import re
import zlib
from dataclasses import dataclass
from string import ascii_lowercase
from textwrap import dedent

CHOICE = re.compile(r"^- \[([ x])\] +(.*)\n?", re.MULTILINE)
PLACES = ["one", "two", "three", "four", "five", "six"]
PRECISION = re.compile(
    rf"to (?P<places>{'|'.join(PLACES)}) decimal places?|the nearest whole number"
    r"|to within (?P<amount>\d+(?:\.\d+)?)(?P<measure>%| percentage point)?"
)


@dataclass(frozen=True)
class Choice:
    text: str
    reply: str
    is_right: bool
    line: int  # counted from the start of the question's text

    @property
    def key(self) -> str:
        """What a reader's record holds. Unlike a position, it outlasts a change of order."""
        return f"{zlib.crc32(self.text.encode()):08x}"


def read_question(text: str) -> tuple[str, list[Choice]]:
    """The prompt and the choices."""
    starts = list(CHOICE.finditer(text))
    if len(starts) < 2:
        raise ValueError("a question needs two or more choices, each on a line like '- [ ] text'")
    prompt = text[: starts[0].start()].strip()
    if not prompt:
        raise ValueError("the question itself is missing, above the choices")
    choices = []
    for start, end in zip(starts, [*(each.start() for each in starts[1:]), None], strict=True):
        mark, choice = start.groups()
        reply = text[start.end() : end]
        if stray := re.search(r"^\S.*", reply, re.MULTILINE):
            raise ValueError(f"{stray[0]!r} is neither a choice nor an indented reply")
        if not reply.strip():
            raise ValueError(f"the choice {choice!r} has no reply")
        line = text.count("\n", 0, start.start())
        choices.append(Choice(choice.strip(), dedent(reply).strip(), mark == "x", line))
    if (count := sum(choice.is_right for choice in choices)) != 1:
        raise ValueError(f"exactly one choice must be marked [x], not {count}")
    if len({choice.key for choice in choices}) < len(choices):
        raise ValueError("two choices are the same")
    return prompt, choices


def read_number(text: str) -> float:
    """A decimal number or a percentage."""
    number = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    if not math.isfinite(number):
        raise ValueError(f"{text} is not a finite number")
    return number


def read_tolerance(prompt: str, value: str) -> tuple[float, bool]:
    """How far from the value the prompt lets an answer be, and whether it asks for rounding."""
    number, is_percentage = read_number(value), value.endswith("%")
    stated = list(PRECISION.finditer(" ".join(prompt.split())))
    if len(stated) > 1:
        raise ValueError("its prompt states more than one precision")
    if not stated:
        if is_percentage or not number.is_integer():
            raise ValueError(
                "unless the answer is a whole number, its prompt must say 'to two decimal places', "
                "'the nearest whole number' or 'to within' some amount"
            )
        return 0.0, False
    places, amount, measure = stated[0].group("places", "amount", "measure")
    if amount:
        if is_percentage != (measure == " percentage point"):
            raise ValueError("a percentage, and only that, is asked for within percentage points")
        share = {None: 1, "%": abs(number) / 100, " percentage point": 1 / 100}[measure]
        return float(amount) * share, False
    decimals = PLACES.index(places) + 1 if places else 0
    if not re.fullmatch(r"-?\d+" + (rf"\.\d{{{decimals}}}" if decimals else "") + "%?", value):
        raise ValueError(f"its prompt says {stated[0][0]!r}, and {value} is not written so")
    return 0.5 / 10 ** (decimals + 2 * is_percentage), True


def title(options: dict[str, str]) -> str:
    return "Predict" if "figure" in options else "Question"


def question_for_notebook(text: str, options: dict[str, str]) -> str:
    """Plain MyST: a box with lettered choices, and in it a fold with the replies."""
    prompt, choices = read_question(text)
    lettered = list(zip(ascii_lowercase, choices, strict=False))
    listed = [f"**({letter})** {choice.text}" for letter, choice in lettered]
    replies = [
        f"**({letter}) {'Right' if choice.is_right else 'Wrong'}.**\n{choice.reply}"
        for letter, choice in lettered
    ]
    return _box(title(options), [prompt, *listed, _box("Answer", replies, folded=True)])


def answer_for_notebook(text: str, value: str) -> str:
    return f"{text}\n\n{_box('Answer', [value], folded=True)}"


def _box(heading: str, parts: list[str], folded: bool = False) -> str:
    body = "\n\n".join(parts)
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", body))])
    options = ":class: dropdown\n" if folded else ""
    return f"{fence}{{admonition}} {heading}\n{options}\n{body}\n{fence}"

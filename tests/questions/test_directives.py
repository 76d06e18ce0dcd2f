"""What the build refuses, and what a notebook gets."""

from pathlib import Path

import pytest
from book_notebooks.source import read_blocks, walk
from book_questions.source import read_question, read_tolerance

from tests.site.conftest import TinyBook

CHOICES = "Which?\n\n- [x] one\n  Yes.\n- [ ] two\n  No."
FIGURE = """```{code-cell} ipython3
---
mystnb:
  figure: {name: fig-live, caption: A live figure.}
---
from gpcore import live
n = 2
live.Conditioning()
```"""
TRUE = ":check: n == 2, n == 1"
FAULTS = {
    "question wrong-mark": (":check: n == 1, n == 2", "its check gives [False, True]"),
    "question two-right": (":check: n == 2, n > 1", "its check gives [True, True]"),
    "question one-verdict": (":check: n == 2", "for each of the 2 choices"),
    "question numbers": (":check: n - 1, n - 2", "for each of the 2 choices"),
    "question typed-in": (":check: True, False", "must compute its result"),
    "question unchecked": ("", "check is missing"),
    "question broken": (":check: m", "NameError"),
    "question warns": (":check: __import__('warnings').warn('Mind')", "a warning: Mind"),
    "question no-figure": (f"{TRUE}\n:figure: fig-none", "called fig-none"),
    "question lone-state": (f"{TRUE}\n:state: {{}}", "needs a :figure:"),
    "question no-trait": (f'{TRUE}\n:figure: fig-live\n:state: {{"l": 2}}', "no setting 'l'"),
    "question far": (f'{TRUE}\n:figure: fig-live\n:state: {{"lengthscale": 99}}', "0.1 to 10"),
    "question loose-start": (f'{TRUE}\n:figure: fig-live\n:start: {{"seed": 2}}', "sets 'seed'"),
    "answer off": (":value: 3\n:check: n", "its check gives 2,"),
    "answer vague": (":value: 2.5\n:check: n + 0.5", "its prompt must say"),
    "answer misrounded": (":value: 2.1\n:check: n + 0.04\n\nSo, to one decimal place?", "2.04,"),
    "answer tight": (":value: 3\n:check: n\n\nSo, to within 1?", "not within 0.5 of 3"),
    "answer nan": (":value: 2\n:check: float('nan')", "its check gives nan"),
    "answer truth": (":value: 1\n:check: n == 2", "must give one number"),
}


def test_the_build_names_each_fault(tmp_path):
    book = TinyBook(tmp_path / "tiny")
    blocks = [
        "```{{{}}} {}\n{}\n\n{}\n```".format(*name.split(), options, CHOICES)
        for name, (options, _) in {**FAULTS, "question sound": (TRUE, "")}.items()
    ]
    book.write("one", "\n\n".join([FIGURE, *blocks]), code="pass")
    book.write("two", f"```{{question}} no-kernel\n{TRUE}\n\n{CHOICES}\n```")
    log = book.build(succeeds=False)
    for name, (_, message) in FAULTS.items():
        assert message in log.partition(f"{name}: ")[2].partition("\n")[0], log
    assert "no-kernel: its check did not run" in log
    assert "question sound" not in log


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CHOICES.replace("[x]", "[ ]"), "not 0"),
        (CHOICES.replace("[ ]", "[x]"), "not 2"),
        (CHOICES.replace("\n  No.", ""), "'two' has no reply"),
        (CHOICES.replace("two", "one"), "the same"),
        (CHOICES.replace("Which?", ""), "question itself"),
        (f"{CHOICES}\n- [X] three\n  No.", "neither a choice nor an indented reply"),
    ],
)
def test_a_malformed_question_is_refused(text, message):
    with pytest.raises(ValueError, match=message):
        read_question(text)


@pytest.mark.parametrize(
    ("words", "value", "tolerance"),
    [
        ("to one\ndecimal place", "18.4", 0.05),
        ("to two decimal places", "-1.10", 0.005),
        ("to one decimal place", "98.2%", 0.0005),
        ("to the nearest whole number", "27", 0.5),
        ("to within 0.03", "0.333", 0.03),
        ("to within 2%", "-50", 1),
        ("to within 2 percentage points", "50%", 0.02),
        ("how many", "25", 0),
    ],
)
def test_the_prompt_sets_the_tolerance(words, value, tolerance):
    assert read_tolerance(f"What, {words}?", value)[0] == pytest.approx(tolerance)


@pytest.mark.parametrize(
    ("words", "value", "message"),
    [
        ("to two decimal places", "0.866", "not written so"),
        ("to within 2%", "50%", "percentage points"),
        ("to within 1, and to one decimal place", "2.0", "more than one"),
        ("to 2 d.p.", "0.87", "must say"),
    ],
)
def test_a_value_that_disagrees_with_its_prompt_is_refused(words, value, message):
    with pytest.raises(ValueError, match=message):
        read_tolerance(words, value)


def test_a_notebook_has_the_answers_only_in_folds():
    blocks = list(walk(read_blocks(Path(__file__).parent / "lesson.md")))
    folded = [each for fold in blocks if fold.argument == "Answer" for each in fold.children]
    hidden = " ".join(block.text for block in folded)
    shown = " ".join(each.text for each in blocks if each.kind == "prose" and each not in folded)
    for secret in ("**(b) Right.**", "Aardvarks", "0.61"):
        assert secret in hidden and secret not in shown
    assert "**(a)** widen" in shown

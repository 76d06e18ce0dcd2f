"""Questions and answer boxes in a browser."""

import json
from pathlib import Path

import book_questions
from playwright.sync_api import expect

from gpcore.live.bundle import SHARED, import_modules

MARKING = import_modules(
    marking=Path(book_questions.__file__).parent / "static/marking.js",
    numbers=SHARED / "numbers.js",
)
LENGTHSCALE = "document.querySelector('.gp-figure').figure.state.lengthscale"
NUMBERS = {
    0.61: ["0.61", "0,61", ",61", "61%", "61 %", "6.1e-1", "6,1E−1", "6.1 × 10⁻¹", " ０．６１ "],
    -0.25: ["−0.25", "– 0,25", "-1/4", "1 / -4", "≈ -.25"],
    0.125: ["0,125", "1/8", "⅛", "12,5%"],
    1.234: ["1.234", "1,2340"],
    1234.5: ["1,234.5", "1.234,5", "1 234,5", "1\u202f234.5"],
    1e6: ["1,000,000", "1.000.000", "1 000 000", "10^6", "10⁶", "1*10^6"],
}
REFUSED = ["", "abc", "1/0", "1/2/3", "1.2.3", "1,23,4", "0x10", "1e999", "1 2", "1½", "2³", "1-2"]
AMBIGUOUS = ["1,234", "-12,345", "1,234%", "1/1,000"]


def test_numbers_are_read_as_people_type_them(reader):
    page = reader().page

    def read(texts):
        attempt = "try { return numbers.readNumber(text); } catch (e) { return e.message; }"
        return page.evaluate(
            f"texts => {{ {MARKING} return texts.map(text => {{ {attempt} }}); }}", texts
        )

    for value, texts in NUMBERS.items():
        assert dict(zip(texts, read(texts), strict=True)) == dict.fromkeys(texts, value)
    for texts, message in ((REFUSED, "That is not a number"), (AMBIGUOUS, "Do you mean")):
        for text, result in zip(texts, read(texts), strict=True):
            assert str(result).startswith(message), text
    close = "marking.isClose({value: 0.61, tolerance: 0.01, percent: true}, text)"
    typed = ["61", "62%", "0.6", "0.61%", "63"]
    marks = page.evaluate(f"texts => {{ {MARKING} return texts.map(text => {close}); }}", typed)
    assert marks == [True, True, True, False, False]


def marks(page, call, wanted, texts):
    """What a function of marking.js gives for each text, or its message."""
    attempt = f"try {{ return marking.{call}(wanted, text); }} catch (e) {{ return e.message; }}"
    script = f"([wanted, texts]) => {{ {MARKING} return texts.map(text => {{ {attempt} }}); }}"
    return dict(zip(texts, page.evaluate(script, [wanted, list(texts)]), strict=True))


def test_a_box_takes_a_name_and_its_own_unit_and_asks_about_either_separator(reader):
    page = reader().page
    alone = "does not belong. Type the number alone, in digits."
    ppm = {"value": 320.5, "tolerance": 1, "units": ["ppm", "parts per million"]}
    right = ["320.5 ppm", "320,5PPM", "c = 321 ppm.", "about 320 parts per million", "3.2e2ppm"]
    cases = [
        (ppm, dict.fromkeys(right, True) | {"330 ppm": False}),
        (ppm, {f"320 {u}": f"This answer is in ppm, so “{u}” {alone}" for u in ("ppb", "%", "k")}),
        (
            {"value": 32, "tolerance": 0, "units": ["dimensions"]},
            {"D = 32": True, "D≈32": True, "32 dimension": True, "D = 33": False},
        ),
        (
            {"value": 1.1, "tolerance": 0.005},
            {"μ(0.5) = 1.099": True, "110%": True, "1.234": False, "1.09": False}
            | {"1.1 m": f"This answer has no unit, so “m” {alone}"}
            | {"1,099": "Do you mean 1.0990 or 1099? Type it that way."},
        ),
        (
            {"value": 25400, "tolerance": 2540},
            dict.fromkeys(["25.400", "25,400"], "Do you mean 25.4 or 25400? Type it that way.")
            | {"25 400": True, "25.4": False},
        ),
        (
            {"value": 0.55, "tolerance": 0.02, "percent": True},
            {"55 per cent": True, "0.55 percent": False},
        ),
    ]
    for wanted, expected in cases:
        assert marks(page, "isClose", wanted, expected) == expected
    for message in marks(page, "isClose", ppm, ["c >= 320", "c = d = 320", "ppm"]).values():
        assert message.startswith("That is not a number")


def test_a_stored_number_keeps_its_mark_when_the_box_gets_stricter(reader):
    visit = reader().open("book/one")
    wanted = {"kind": "answers", "value": 25400, "tolerance": 100}
    expected = {"25450": True, "26000": None, "25.400": None, "3": False, "many": False}
    assert marks(visit.page, "isRight", wanted, expected) == expected
    attempt = {"given": "0.603", "right": True, "time": 1}
    record = json.dumps({"version": 1, "first": attempt, "last": attempt})
    visit.page.evaluate("record => localStorage['gp-answer:mean'] = record", record)
    form = visit.open("book/one").page.locator(".answer")
    expect(form.get_by_role("textbox")).to_have_value("0.603")
    expect(form.locator(".question-verdict")).to_have_text("Right, last time.")


def test_a_choice_by_keyboard_gets_its_reply_moves_the_figure_and_is_remembered(reader):
    visit = reader().open("book/one")
    page, question = visit.page, visit.page.get_by_role("form", name="Double")
    verdict, reply = question.get_by_role("status").all()
    expect(question.get_by_role("radio", name="narrow, as ℓ^(− 2)", exact=True)).to_be_visible()
    question.get_by_role("button", name="Check").click()
    assert (verdict.inner_text(), page.evaluate(LENGTHSCALE)) == ("Choose one first.", 1)

    question.get_by_role("radio", name="widen").press("Space")
    page.keyboard.press("Enter")
    assert (verdict.inner_text(), reply.inner_text()) == ("Not quite.", "Aardvarks think so.")
    assert page.evaluate(LENGTHSCALE) == 2
    page.keyboard.press("ArrowDown")
    assert reply.inner_text() == ""
    page.keyboard.press("Enter")
    assert verdict.inner_text() == "Right." and reply.locator("math").is_visible()

    question.get_by_role("link", name="See it").click()
    expect(page.locator(".gp-panels")).to_be_in_viewport()
    page.wait_for_function(f"{LENGTHSCALE} === 2")
    page.get_by_role("link", name="Back to the question").click()
    expect(reply).to_be_in_viewport()

    visit.open("book/one")
    assert verdict.inner_text() == "Right, last time."
    assert question.get_by_role("radio", checked=True).count() == 0
    record = json.loads(page.evaluate("localStorage['gp-question:band']"))
    assert (record["first"]["right"], record["last"]["right"]) == (False, True)
    assert record["first"]["time"] < record["last"]["time"]


def test_what_is_not_one_clear_number_is_no_attempt(reader):
    page = reader().open("book/one").page
    box = page.get_by_role("textbox", name="What is the mean")
    for typed, verdict in [("6,070", "Do you mean"), ("0,61", "Right."), ("0.6", "Not quite.")]:
        box.fill(typed)
        box.press("Enter")
        expect(page.locator(".answer").get_by_role("status")).to_contain_text(verdict)
    assert json.loads(page.evaluate("localStorage['gp-answer:mean']"))["first"]["given"] == "0,61"


def test_without_scripts_the_answer_is_in_a_fold(reader):
    page = reader(java_script_enabled=False).page
    page.goto("http://localhost/book/one.html")
    assert page.get_by_role("button", name="Check").count() == 0
    assert not page.get_by_text("Aardvarks").is_visible()
    page.get_by_text("The answer, and every reply").click()
    assert page.get_by_text("Aardvarks").is_visible()


def test_search_knows_the_question_and_not_the_replies(lesson_site):
    index = (lesson_site / "_static/search-index.js").read_text("utf-8")
    assert "The band will" in index
    assert "Aardvarks" not in index and "reach further" not in index

"""What the check says of right, wrong and broken code."""

import re
import runpy
import subprocess
import sys
from textwrap import indent

import numpy as np
import pytest

from gpcore.tasks.benchmark import against_random_search
from gpcore.tasks.check import check, working_file
from gpcore.tasks.definitions import TASKS
from gpcore.tasks.isolation import MOST_OUTPUT
from gpcore.tasks.plotting import recording
from gpcore.tasks.sliders import handled_by
from tests.tasks.other_ways import OTHER_WAYS
from tests.tasks.slips import SLIPS

RBF = TASKS["rbf"].solution
PREDICT = TASKS["predict"].solution
MISTAKES = [(task.name, mistake) for task in TASKS.values() for mistake in task.mistakes]


def run(name, code, **passed):
    return check(name, code, passed, lambda text: None)


def rbf(*lines):
    return "def rbf(X1, X2, lengthscale):\n" + "".join(f"    {line}\n" for line in lines)


@pytest.mark.parametrize("name", TASKS)
def test_a_starter_fails_as_unfinished(name):
    report = run(name, TASKS[name].starter)
    assert report.result == "fail"
    assert report.message.startswith("Not finished yet")


@pytest.mark.parametrize("name", TASKS)
def test_the_solution_passes_and_is_drawn_on_top_of_the_books(name):
    report = run(name, TASKS[name].solution)
    assert report.result == "pass"
    if TASKS[name].picture:
        assert np.allclose(report.drawing.yours, report.drawing.others)


@pytest.mark.parametrize("name", TASKS)
def test_another_correct_way_passes_on_the_readers_own_functions(name):
    report = run(name, OTHER_WAYS[name], **OTHER_WAYS)
    assert report.result == "pass"
    assert "the book's" not in report.message


@pytest.mark.parametrize(("name", "mistake"), MISTAKES, ids=lambda x: getattr(x, "wrong", x))
def test_each_named_mistake_is_recognised_in_code_that_makes_it_in_other_words(name, mistake):
    code, slips = SLIPS[name]
    ((right, wrong),) = [edit for words, *edit in slips if words in mistake.message]
    assert right in code
    report = check(name, code.replace(right, wrong), {}, None, draw=False)
    assert report.result != "pass"
    assert report.message.endswith(mistake.message)
    assert "Input" in report.details


@pytest.mark.parametrize("name", SLIPS)
def test_that_code_passes_as_it_is(name):
    assert check(name, SLIPS[name][0], {}, None, draw=False).result == "pass"


@pytest.mark.parametrize(
    ("name", "right", "wrong", "words"),
    [
        ("rbf", "/ ell / ell", "/ ell", "ℓ where the formula has ℓ squared"),
        ("rbf", "-0.5 *", "-", "The 2 in 2ℓ² is missing"),
        ("rbf", "/ ell / ell)", "/ ell / ell).T", r"wrong shape: \(2, 1\).*transposed"),
        ("predict", "np.sqrt(v)", "v", "That is the variance"),
        (
            "predict",
            "np.sqrt(v)",
            "np.sqrt(v)[:, None]",
            r"deviation has the wrong shape: \(2, 1\)",
        ),
        ("predict", ", np.sqrt(v)", "", "must return two arrays"),
        ("predict", "+ prior_mean, np.sqrt(v)", ", v", "That is the variance.*prior mean back"),
        ("interpolate", "m, np.abs(np.diag(C)) ** 0.5", "np.diag(C) ** 0.5, m", "order is wrong"),
        ("information_gain", "s * s / noise", "s * s * noise", "not right for this input"),
        ("log_marginal_likelihood", "return ", "return -", "wrong sign"),
        ("lengthscale_for", "(X.var", "np.sqrt(-X.var", "holds `nan`"),
        ("log_prior", "return ", "return 'one' or ", "must return a number"),
        ("propose", "y = (y - np.mean(y)) /", "y -= np.mean(y); y /=", "changes the caller's `y`"),
        ("optimise", "budget - 10", "1", "called 11 times, on a budget of 60"),
        ("optimise", "X.append(propose(", "X.append(pool[0]); ((", "with no model"),
        ("optimise", "np.array(y), pool", "-np.array(y), pool", "It minimises|not clearly beat"),
    ],
)
def test_a_mistake_in_the_readers_own_words_is_explained(name, right, wrong, words):
    assert right in OTHER_WAYS[name]
    report = run(name, OTHER_WAYS[name].replace(right, wrong))
    assert report.result == "fail"
    assert re.search(words, report.message)


def test_a_wrong_answer_shows_a_small_input_with_what_was_expected_and_what_came():
    details = run("rbf", RBF.replace("lengthscale**2", "lengthscale")).details
    given, expected, came = re.split("Expected|Yours", details)
    assert "lengthscale = 2.0" in given
    assert f"{np.exp(-5 / 8):.5f}" in expected
    assert f"{np.exp(-5 / 4):.4f}" in came


@pytest.mark.parametrize(
    ("code", "line", "start"),
    [
        (rbf("a = 1", "return (a"), 3, "SyntaxError on line 3: '(' was never closed"),
        (rbf("a = 1", "  b = 2"), 3, "IndentationError on line 3"),
        (rbf("a = 1", "return np.linalg.inv(X1)"), 3, "LinAlgError on line 3"),
        (rbf("return rbf(X1, X2, 1)"), 2, "RecursionError on line 2"),
        (rbf("raise SystemExit"), 2, "SystemExit on line 2."),
        ("import nowhere\n", 1, "ModuleNotFoundError on line 1"),
        ("def rbf(X):\n    return X\n", None, "TypeError: rbf() takes 1"),
    ],
)
def test_an_error_shows_the_readers_own_line(code, line, start):
    report = run("rbf", code)
    assert (report.result, report.line) == ("error", line)
    assert report.message.startswith(start)
    assert not line or code.splitlines()[line - 1].strip() in report.details


def test_an_error_inside_an_earlier_function_points_at_the_call():
    report = run("predict", OTHER_WAYS["predict"].replace("rbf(X_new, X,", "rbf(y, X,"))
    assert report.message.startswith("IndexError on line 3, in this call of the book's `rbf`")


@pytest.mark.parametrize("code", ["", "def kernel(X1, X2, lengthscale): pass", "rbf = 1"])
def test_code_with_no_such_function_is_told_so(code):
    assert run("rbf", code).message == "The code must define a function called `rbf`."


def test_a_flood_of_output_is_cut_and_an_earlier_tasks_prints_are_not_shown():
    printed = []
    noisy = RBF.replace("    return", "    print('old')\n    return")
    code = "print('new' * 10**5)\n" + PREDICT
    assert "your `rbf`" in check("predict", code, {"rbf": noisy}, printed.append).message
    assert len("".join(printed)) < MOST_OUTPUT + 100
    assert "not shown" in printed[-1]
    printed.clear()
    check("predict", PREDICT, {"rbf": noisy}, printed.append)
    assert printed == []


def test_an_earlier_tasks_plots_and_sliders_are_not_shown():
    shows = "from gpcore.tasks import *\nplot([0], [1])\ninteract(lambda a: a, a=(0, 1))\n"
    sliders = []
    with recording() as chart, handled_by(lambda *call: sliders.append(call)):
        assert "your `rbf`" in run("predict", shows + PREDICT, rbf=shows + RBF).message
    assert len(chart.panels[0].series) == len(sliders) == 1


def test_a_task_runs_the_readers_earlier_function_and_not_the_books():
    marked = f"{RBF}\nrbf.mark = 'mine'\n"
    code = f"assert rbf.mark == 'mine'\n{TASKS['predict'].solution}"
    assert run("predict", code, rbf=marked).result == "pass"
    assert run("predict", code).result == "error"


@pytest.mark.parametrize("stale", ["def rbf(:", "", RBF.replace("2 * ", "")])
def test_stored_code_that_no_longer_passes_gives_way_to_the_books(stale):
    report = run("predict", PREDICT, rbf=stale)
    assert "It used the book's `rbf`. Your `rbf` no longer passes" in report.message
    assert "# rbf: the book's" in working_file({"rbf": stale})


def log_density(*lines):
    return "def log_density(f, mean, K):\n    r = f - mean\n" + "".join(f"    {x}\n" for x in lines)


QUADRATIC, LOG_DET = "r @ np.linalg.inv(K) @ r", "np.linalg.slogdet(K)[1]"
DENSITY = f"np.exp(-0.5 * {QUADRATIC}) / np.sqrt(np.linalg.det(2 * np.pi * K))"
TERMS = f"-0.5 * {QUADRATIC} - 0.5 * {LOG_DET} - 0.5 * len(f) * np.log(2 * np.pi)"


@pytest.mark.parametrize(
    ("value", "words"),
    [
        (TERMS.replace("0.5 * ", ""), "½ is missing, from all"),
        (TERMS.replace("-0.5 * r", "-r"), "quadratic term is missing its factor"),
        (TERMS.replace("0.5 * len", "len"), "constant is missing its ½"),
        (f"-({TERMS})", "all three terms are subtracted"),
        (TERMS.replace("-0.5 * r", "0.5 * r"), "quadratic term has the wrong sign"),
        (TERMS.replace("[1]", "[0]"), "only the sign"),
        (TERMS.replace("[1]", ""), "Take the second"),
        (TERMS.replace("2 * np.pi", "np.pi"), "log π where"),
        (TERMS.replace("np.linalg.inv(K)", "K^-1"), "no `^-1` for the inverse"),
        (TERMS.replace("np.linalg.inv(K)", "(K^(-1))"), "no `^-1` for the inverse"),
        (TERMS.replace("np.linalg.inv", "np.inv"), "is in `np.linalg`"),
        (f"math.log({DENSITY})", "density underflows"),
        (f"np.log({DENSITY})", "density underflows"),
        (TERMS.replace(LOG_DET, "np.log(np.linalg.det(K))"), "determinant underflows"),
    ],
)
def test_each_slip_in_the_log_density_is_named(value, words):
    report = run("log_density", log_density(f"return {value}"))
    assert report.result != "pass"
    assert words in report.message


def test_an_error_deep_in_the_readers_earlier_function_names_it_and_its_line():
    fragile = log_density("assert len(f) != 11", f"return {TERMS}")
    report = run("optimise", TASKS["optimise"].solution, log_density=fragile)
    assert "inside your `log_density` of chapter 1, at its line 3" in report.message
    assert "log_density, 3 | assert len(f) != 11" in report.details


OWN_PROPOSE = """def propose(points, values, pool, ells, noise):
    X, y, candidates, grid, noise_variance = points, values, pool, ells, noise
"""


@pytest.mark.parametrize(
    ("before", "call"),
    [
        ("", "propose(X, y, grid=grid, candidates=candidates, noise_variance=1e-4)"),
        ("", "propose(noise=1e-4, ells=grid, pool=candidates, values=y, points=X)"),
        ("choose = propose\n", "choose(X, y, candidates, grid, 1e-4)"),
    ],
)
def test_any_call_of_propose_that_fits_passes(before, call):
    code = TASKS["optimise"].solution.replace("propose(X, y, candidates, grid, 1e-4)", call)
    report = run("optimise", before + code, propose=OWN_PROPOSE + TASKS["propose"].body)
    assert report.result == "pass", report.message
    assert "your `propose`" in report.message


def test_the_books_keywords_reach_a_function_whose_parameters_have_other_names():
    code = TASKS["sample_paths"].solution.replace(
        "X, X, lengthscale", "X, lengthscale=lengthscale, X2=X"
    )
    assert "your `rbf`" in run("sample_paths", code, rbf=OTHER_WAYS["rbf"]).message
    file = {"__name__": "my_gp"}
    exec(working_file({"rbf": OTHER_WAYS["rbf"], "sample_paths": code}), file)
    assert np.allclose(file["sample_paths"](np.zeros((1, 1)), 1.0, np.ones((1, 1))), 1)


@pytest.mark.parametrize(
    "change",
    [
        "np.pi = 3.14",
        "np.linalg.solve = None",
        "from numpy import linalg; linalg.slogdet = None",
        "import math; math.pi = 3",
        "import builtins; builtins.len = None",
        "import sys; sys.setrecursionlimit(len(__import__('inspect').stack()) + 12)",
        "np.set_printoptions(formatter={'all': lambda x: '?'}); np.seterr(all='raise')",
    ],
)
def test_no_run_changes_how_a_later_one_is_judged(change):
    codes = [OTHER_WAYS["log_density"], log_density(f"return {TERMS}"), log_density("return 1.5")]
    before = [run("log_density", code) for code in codes]
    assert run("rbf", change).message.startswith("The code must define")
    assert [run("log_density", code) for code in codes] == before


def test_changing_numpy_does_not_change_the_expected_answer_or_the_picture():
    assert run("log_density", "np.pi = 3\n" + TASKS["log_density"].solution).result == "fail"
    solution = TASKS["interpolate"].solution
    before = run("interpolate", solution)
    run("interpolate", solution.replace("    K_star =", "    y += 1\n    K_star ="))
    assert run("interpolate", solution) == before


def test_the_file_runs_silently_whatever_else_the_passed_code_did(tmp_path, capsys):
    def counting(name, start):
        head, body = TASKS[name].head, TASKS[name].body
        lines = f"    global scale, calls\n    calls = 1\n    assert scale == {name!r}\n"
        return f"{start}\n{head}{lines}{body}"

    passed = {
        "rbf": counting("rbf", "from __future__ import annotations\nscale: Unknown = 'rbf'"),
        "log_prior": counting("log_prior", "é = 1; scale = 'log_prior'\nfrom math import *"),
        "predict": PREDICT.replace("    A =", "    print(X)\n    A ="),
        "log_ei": TASKS["log_ei"].solution + "print(log_ei(np.ones(1), np.ones(1), 0))",
        "propose": "X = 3\n"
        + TASKS["propose"].solution.replace("    r =", "    assert g() == 3\n    r =")
        + "def g(): return X",
    }
    (path := tmp_path / "my_gp.py").write_text(text := working_file(passed), "utf-8")
    assert text.count(": yours\n") == len(passed)
    runpy.run_path(str(path), run_name="__main__")
    assert re.fullmatch(r"This optimiser: \S+\nRandom search: +\S+\n", capsys.readouterr().out)


def search(choose):
    def optimise(f, d, budget, rng):
        X = choose(rng, (budget, d))
        return X, [f(x) for x in X]

    return optimise


def test_the_model_earns_the_books_optimiser_its_win():
    message = run("optimise", TASKS["optimise"].solution).message
    assert float(re.search(r"end ([\d.]+) times as high", message)[1]) > 1.5
    upside_down = TASKS["optimise"].solution.replace("propose(X, y", "propose(X, -y")
    assert run("optimise", upside_down).message.endswith("It minimises.")


STEP = "        x = propose(X, y, candidates, grid, 1e-4)\n"
BY_PREDICT = """r = (y - y.mean()) / y.std()
mean, std = predict(X, r, candidates, 2.0, 1e-4, 0.0)
x = candidates[log_ei(mean, std, r.min()).argmax()]"""
BY_A_PLANE = """slope = np.linalg.lstsq(X - X.mean(0), y - y.mean())[0]
x = candidates[np.argmin(candidates @ slope)]"""
AROUND_THE_BEST = """best = X[y.argmin()]
near = np.linalg.norm(X - best, axis=1).argsort()[:30]
x = best + propose(X[near] - best, y[near], candidates - best, grid, 1e-4)"""


@pytest.mark.parametrize(
    ("step", "result", "words"),
    [
        (BY_PREDICT, "pass", "beats random search"),
        (BY_A_PLANE, "pass", "beats random search"),
        (f"{BY_A_PLANE}\nif len(y) < 25: x = candidates[0]", "pass", "beats random search"),
        (AROUND_THE_BEST, "pass", "times as high"),
        (AROUND_THE_BEST.replace("y[near]", "-y[near]"), "fail", "It minimises"),
        ("x = propose(X - 0.5, y, candidates - 0.5, grid, 1e-4) + 0.5", "pass", "times as high"),
        ("x = propose(X[-12:] * 2, y[-12:], candidates * 2, grid, 1e-4) / 2", "pass", "as high"),
        ("x = propose(X[::-1], y[::-1], candidates, grid, 1e-4)", "pass", "times as high"),
        ("x = propose(X - 0.5, -y, candidates - 0.5, grid, 1e-4) + 0.5", "fail", "It minimises"),
        ("x = candidates[0]", "fail", "with no model"),
        ("x = candidates[np.argmax(((candidates - X[-1]) ** 2).sum(1))]", "fail", "with no model"),
        ("x = np.random.default_rng().choice(candidates)", "fail", "from `rng`"),
    ],
)
def test_the_last_task_asks_for_a_model_however_it_is_written(step, result, words):
    solution = TASKS["optimise"].solution
    assert STEP in solution
    report = run("optimise", solution.replace(STEP, indent(f"{step}\n", " " * 8)))
    assert (report.result, words in report.message) == (result, True), report.message


def with_jitter(task, jitter):
    """The task's solution, with jitter on the diagonal of each matrix that it factorises."""
    helper = f"def jittered(A): return A + {jitter} * np.eye(len(A))\n"
    code = re.sub(r"(solve|slogdet|inv)\((K_aa|K|A|B|Sigma)\b", r"\1(jittered(\2)", task.solution)
    for plain in ("solve(rbf(X, X, lengthscale)", "len(y)), A"):
        start, matrix = re.match(r"(solve\(|.*, )(.*)", plain).groups()
        code = code.replace(plain, f"{start}jittered({matrix})")
    code = code.replace("1e-6", str(jitter))
    return helper + code


@pytest.mark.parametrize("task", [t for t in TASKS.values() if t.jitter], ids=lambda t: t.name)
def test_jitter_passes_or_is_told_how_small_to_be(task):
    assert run(task.name, with_jitter(task, task.jitter)).result == "pass"
    reports = [run(task.name, with_jitter(task, jitter)) for jitter in (1e-5, 1e-4, 1e-3)]
    assert reports[-1].result == "fail"
    for report in reports:
        assert report.result == "pass" or f"make it {task.jitter:g} or less" in report.message


def test_a_rounded_constant_is_called_close():
    report = run("log_prior", TASKS["log_prior"].solution.replace("np.sqrt(2) +", "1.41 +"))
    assert "close" in report.message
    assert "constant rounded" in report.message


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("    ...\nreturn B @ B.T", "four spaces"),
        ("return B @ B.T", "four spaces"),
        ("    ...\nB @ B.T", "four spaces"),
        ("\xa0\xa0\xa0\xa0return B @ B.T", "Type this line again"),
        ("  return B @ B.T", "same number of spaces"),
        ("\treturn B @ B.T", "same number of spaces"),
        ("    C = B.T\n     return B @ C", "same number of spaces"),
        ("    if True:\n    return B @ B.T", "After a colon"),
    ],
)
def test_a_wrong_indent_is_explained(body, words):
    assert words in run("covariance", f"{TASKS['covariance'].head}{body}\n").message


def test_the_file_runs_on_numpy_alone_whatever_the_passed_code_imported(tmp_path):
    def after(name, *lines):
        return "\n".join([TASKS[name].solution, *lines])

    passed = {
        "rbf": after("rbf", "from gpcore.tasks import plot as draw", "draw([0, 1], [0, 1])"),
        "log_prior": after("log_prior", "import math as m, gpcore.tasks", "m.pi + 1"),
        "predict": after("predict", "from gpcore.tasks import *", "def later(): plot([0], [0])"),
        "log_density": "from scipy.stats import multivariate_normal\n"
        + log_density("return multivariate_normal(mean, K).logpdf(f)"),
        "optimise": "import gpcore\n"
        + TASKS["optimise"].solution.replace(
            "rng.random((10, d))", "gpcore.sobol_points(10, d, 0)"
        ),
    }
    assert run("log_density", passed["log_density"]).result == "pass"
    (path := tmp_path / "my_gp.py").write_text(text := working_file(passed), "utf-8")
    assert text.count(": yours, with gpcore left out\n") == 3
    assert "# log_density: the book's, as yours needs scipy" in text
    assert "# optimise: the book's, as yours needs gpcore" in text
    bar = "import sys; sys.modules.update(gpcore=None, scipy=None)"
    code = f"{bar}; import runpy; runpy.run_path({str(path)!r}, run_name='__main__')"
    assert subprocess.check_output([sys.executable, "-c", code]).startswith(b"This optimiser")


def test_jitter_on_every_entry_is_refused():
    report = run("sample_paths", TASKS["sample_paths"].solution.replace(" * np.eye(len(X))", ""))
    assert report.result != "pass"
    assert "diagonal alone" in report.message


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("X1^2", "a power is"),
        ("math.exp(X2)", "one number"),
        ("X1 − X2", "Type this line again"),
        ("X1\n%pip install scipy", "only in an ordinary cell of the notebook"),
        ("plot(X1, X2)", "import it from `gpcore.tasks`"),
    ],
)
def test_a_beginners_error_is_put_in_plain_words(line, words):
    assert words in run("rbf", rbf(f"return {line}")).message


def test_a_list_from_an_earlier_task_is_an_array_to_a_later_one_and_in_the_file():
    listed = TASKS["expected_improvement"].solution.replace("0))\n", "0)).tolist()\n")
    assert "tolist" in listed
    masked = TASKS["log_ei"].solution.replace("std, best)\n", "std, best)[std > 0]\n")
    assert (
        "your `expected_improvement`" in run("log_ei", masked, expected_improvement=listed).message
    )
    file = {"__name__": "my_gp"}
    exec(working_file({"expected_improvement": listed, "log_ei": masked}), file)
    assert file["log_ei"](np.zeros(1), np.ones(1), 0) == pytest.approx(-np.log(2 * np.pi) / 2)


def test_random_search_never_passes():
    random = search(lambda rng, shape: rng.random(shape))
    assert {against_random_search(random, [seed]).result for seed in range(100)} == {"fail"}


def test_the_last_task_holds_an_optimiser_to_its_rules():
    random = search(lambda rng, shape: rng.random(shape))
    assert (
        "outside"
        in against_random_search(search(lambda rng, shape: rng.normal(size=shape))).message
    )
    assert (
        "values that it gave"
        in against_random_search(lambda *a: (random(*a)[0], np.zeros(60))).message
    )
    assert "shapes" in against_random_search(lambda *a: random(*a)[::-1]).message


@pytest.mark.filterwarnings("ignore:divide by zero")  # the reader's own
@pytest.mark.parametrize("passed", [{}, OTHER_WAYS], ids=["the book's", "the reader's"])
def test_the_file_works_though_several_tasks_have_a_helper_of_one_name(passed, tmp_path, capsys):
    path = tmp_path / "my_gp.py"
    path.write_text(working_file(passed), "utf-8")
    functions = runpy.run_path(str(path), run_name="__main__")
    ours, random = map(float, re.findall(r"\d+\.\d+", capsys.readouterr().out))
    assert ours < random
    assert path.read_text("utf-8").count(": yours\n") == len(passed)
    for name, task in TASKS.items():
        for arguments in task.cases:
            came, expected = functions[name](*arguments), task.function(*arguments)
            pairs = (
                zip(came, expected, strict=True) if len(task.returns) > 1 else [(came, expected)]
            )
            assert all(np.allclose(*pair, atol=task.tolerance) for pair in pairs), name


@pytest.mark.parametrize("names", ["*", "exp, log"])
def test_in_the_file_one_tasks_imports_do_not_replace_anothers(names):
    passed = {
        "rbf": f"from numpy import {names}\n" + RBF.replace("np.exp", "exp"),
        "log_prior": f"from math import {names}\n" + OTHER_WAYS["log_prior"].replace("math.e", "e"),
    }
    functions = {"__name__": "my_gp"}
    exec(text := working_file(passed), functions)
    assert text.count(": yours\n") == 2
    assert np.allclose(functions["rbf"](np.eye(2), np.eye(2), 1.0)[0], [1, np.exp(-1)])

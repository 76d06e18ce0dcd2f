"""How long each live figure takes to redraw, beside matplotlib drawing the lengthscale figure.

A move is timed in Chromium from the change of a setting to the end of that frame's script, style,
layout and paint on the main thread. matplotlib gets the same sums and updates existing artists.
Where a worker does the sums, the time to receive and draw its result is added.
The thread's CPU time stands beside the elapsed time, because other programs disturb it less.
Each figure's slowest setting is then moved again with the CPU throttled, as on a modest phone.

python -m benchmarks.redraw [FIGURE ...]
"""

import json
import os
import sys
from collections.abc import Iterable
from statistics import median
from time import perf_counter, process_time
from typing import Any, NamedTuple

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from numpy.typing import NDArray
from playwright.sync_api import Browser, Page
from threadpoolctl import threadpool_limits

from benchmarks.chromium import chromium
from benchmarks.timing import print_header, print_row
from gpcore import GP, RBF, live, plots

MOVES = 25
FRAME_MS = 16
THROTTLE = 4
SWEPT = ("slider", "choice", "switch", "points")
# A worker's reply is drawn in a task of its own, which counts towards the move that asked for it.
WATCH_WORKERS = """() => {
  window.Worker = class extends Worker {
    postMessage(message) {
      window.reply = new Promise((resolve) => (this.replied = resolve));
      super.postMessage(message);
    }
    set onmessage(draw) {
      super.onmessage = (event) => {
        performance.mark("reply");
        draw(event);
        performance.mark("reply");
        this.replied();
      };
    }
  };
}"""
TIME_MOVES = """async ([name, values, asClicks]) => {
  const root = document.querySelector(".gp-figure");
  const { figure } = root;
  if (!asClicks) root.dispatchEvent(new PointerEvent("pointerdown")); // the moves are one drag
  const canBeDragged = !["choice", "switch"].includes(figure.specs[name].kind);
  const start = figure.state;
  for (const value of values) {
    await new Promise(requestAnimationFrame);
    const { reply } = window;
    performance.mark("move");
    figure.set({ [name]: value });
    // A reader's click gets no help from the worker, so neither does a menu or switch here.
    if (!canBeDragged && window.reply !== reply) figure.redraw();
    await scheduler.postTask(() => {}, { priority: "user-blocking" }); // runs after the paint
    performance.mark("move");
    await window.reply; // so that every frame has a new drawing to paint
  }
  dispatchEvent(new PointerEvent("pointerup"));
  figure.set(start);
}"""


class Times(NamedTuple):
    """The medians of a setting's moves, and the slowest of them."""

    median_ms: float
    cpu_ms: float
    longest_ms: float


class Slowest(NamedTuple):
    """A figure's slowest setting, and its times."""

    setting: str
    full_speed: Times
    throttled: Times
    clicked: Times | None = None
    """The slowest menu or switch, if any, throttled and moved by clicks, which write all text."""


def show(page: Page, figure: Any, style: str = "") -> None:
    page.goto("about:blank")
    html = figure._repr_mimebundle_()[0]["text/html"]
    page.set_content(f'<!doctype html><body style="{style}">{html}')
    page.evaluate(WATCH_WORKERS)


def sweep(spec: dict[str, Any], start: Any) -> list[Any]:
    """The values that a setting takes as a reader moves it from one end to the other."""
    match spec["kind"]:
        case "choice":
            return [spec["options"][i % len(spec["options"])][0] for i in range(MOVES)]
        case "switch":
            return [i % 2 == 0 for i in range(MOVES)]
        case "points":
            xs = np.linspace(spec["x"][0], spec["x"][1], MOVES).tolist()
            return [[[x, spec["y"][1] / 2] if spec["y"] else x, *start[1:]] for x in xs]
    spaced = np.geomspace if spec["log"] else np.linspace
    return spaced(spec["low"], spec["high"], MOVES).tolist()


def spent_on_moves(events: list[dict[str, Any]]) -> list[NDArray[np.float64]]:
    """The elapsed and CPU milliseconds between each move's two marks, and those of its reply."""
    moves, begun = [], {}
    for mark in sorted(events, key=lambda event: event["ts"]):
        if (name := mark["name"]) not in ("move", "reply"):
            continue
        now = np.array([mark["ts"], mark["tts"]]) / 1000
        if name not in begun:
            begun[name] = now
        elif name == "move":
            moves.append(now - begun.pop(name))
        else:
            spent = now - begun.pop(name)
            if "move" not in begun:  # or else the move's own marks enclose it
                moves[-1] += spent
    return moves


def time_moves(
    browser: Browser, page: Page, name: str, values: list[Any], as_clicks: bool = False
) -> Times:
    browser.start_tracing(page=page, categories=["blink.user_timing"])
    page.evaluate(TIME_MOVES, [name, values, as_clicks])
    elapsed, cpu = np.transpose(spent_on_moves(json.loads(browser.stop_tracing())["traceEvents"]))
    return Times(median(elapsed), median(cpu), max(elapsed))


def slowest_setting(browser: Browser, page: Page, figure: Any) -> Slowest:
    show(page, figure)
    config = figure._config
    session = page.context.new_cdp_session(page)
    specs = {spec["name"]: spec for spec in config["specs"] if spec["kind"] in SWEPT}
    sweeps = {name: sweep(spec, config["start"][name]) for name, spec in specs.items()}
    times = {name: time_moves(browser, page, name, values) for name, values in sweeps.items()}
    names = sorted(times, key=lambda name: -times[name].cpu_ms)
    clickable = [name for name in names if specs[name]["kind"] in ("choice", "switch")]
    session.send("Emulation.setCPUThrottlingRate", {"rate": THROTTLE})
    throttled = time_moves(browser, page, names[0], sweeps[names[0]])
    clicked = [time_moves(browser, page, name, sweeps[name], True) for name in clickable[:1]]
    session.send("Emulation.setCPUThrottlingRate", {"rate": 1})
    session.detach()
    return Slowest(names[0], times[names[0]], throttled, *clicked)


def matplotlib_times() -> Times:
    """The lengthscale figure at the same size, drawn by Agg and not yet sent to any screen."""
    plots.use_style()
    xs, cells = np.linspace(0, 10, 241), np.linspace(0.1, 9.9, 50)
    figure = Figure(figsize=(7.8, 5.0), dpi=100)
    figure.set_layout_engine("none")  # laying out again on every move would flatter the browser
    canvas = FigureCanvasAgg(figure)
    axes = figure.subplot_mosaic([["paths", "paths"], ["kernel", "matrix"]])
    axes["paths"].set(title="Functions", xlabel="input x", ylabel="f(x)", ylim=(-3.4, 3.4))
    axes["kernel"].set(title="Kernel", xlabel="distance", ylabel="k", ylim=(0, 1.05))
    axes["matrix"].set(title="Covariance matrix", xlabel="x′", ylabel="x")
    axes["paths"].fill_between(xs, -1.96, 1.96, alpha=0.1)
    lines = axes["paths"].plot(xs, np.zeros((len(xs), 3)))
    (curve,) = axes["kernel"].plot(xs, np.zeros(len(xs)))
    image = plots.matrix(axes["matrix"], RBF()(cells), extent=(0, 10, 10, 0))

    canvas.draw()
    times, cpu_begun = [], process_time()
    for lengthscale in np.geomspace(0.1, 10, MOVES):
        begun = perf_counter()
        kernel = RBF(lengthscale)
        for line, path in zip(lines, GP(kernel).sample(xs, 3, rng=0), strict=True):
            line.set_ydata(path)
        curve.set_ydata(kernel(xs, [0.0])[:, 0])
        image.set_data(kernel(cells))
        canvas.draw()
        times.append(1000 * (perf_counter() - begun))
    return Times(median(times), 1000 * (process_time() - cpu_begun) / MOVES, max(times))


def within_a_frame(times: Iterable[Times]) -> int:
    return sum(1 for each in times if each.median_ms < FRAME_MS)


def print_figure(name: str, slowest: Slowest) -> None:
    setting, full_speed, throttled, clicked = slowest
    times = [*full_speed[:2], throttled.median_ms, throttled.longest_ms]
    click = f"{clicked.median_ms:.1f}" if clicked else ""
    print_row(name, setting, *(f"{time:.1f}" for time in times), click)


def main() -> None:
    kinds = {name: kind for name, kind in sorted(vars(live).items()) if isinstance(kind, type)}
    del kinds["Playground"]  # whose sliders follow its state: see playground.py
    results = {}
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 800, "height": 900})
        print(f"Chromium {browser.version}, {os.cpu_count()} cores, {MOVES} moves of each setting")
        columns = "Median (ms)", "CPU (ms)", "Throttled (ms)", "Its longest (ms)", "A click (ms)"
        print_header("Figure", "Slowest setting", *columns)
        for name in sorted({*(sys.argv[1:] or kinds), "Lengthscale"}):
            results[name] = slowest_setting(browser, page, kinds[name]())
            print_figure(name, results[name])
    with threadpool_limits(1):
        static = matplotlib_times()
    static_times = (f"{time:.1f}" for time in static[:2])
    print_row("Lengthscale in matplotlib", "lengthscale", *static_times, "", "", "")

    _, at_full_speed, when_throttled, _ = zip(*results.values(), strict=True)
    with_clicks = [max(each.throttled, each.clicked or each.throttled) for each in results.values()]
    ratio, cpu_ratio = np.divide(static, results["Lengthscale"].full_speed)[:2]
    print(f"\n{within_a_frame(at_full_speed)} of {len(results)} redraw within {FRAME_MS} ms.")
    print(f"Throttled {THROTTLE} times, {within_a_frame(when_throttled)} do.")
    print(f"The slowest then takes {max(each.median_ms for each in when_throttled):.0f} ms.")
    print(f"With clicks too, {within_a_frame(with_clicks)} are within a frame.")
    print(f"matplotlib takes {ratio:.1f} times as long, and {cpu_ratio:.1f} times the CPU.")


if __name__ == "__main__":
    main()

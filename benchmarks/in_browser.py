"""What a visitor feels, measured in headless Chromium on the server's own machine."""

import subprocess
import sys
import time
from contextlib import contextmanager
from functools import partial

import numpy as np
import torch
from playwright.sync_api import sync_playwright
from threadpoolctl import threadpool_limits

import gcnviz
from benchmarks.measuring import WATCH, spread, timed
from benchmarks.released import COMMIT, VERSIONS, folder_of, serving_version
from gcnviz.settings import Settings
from gcnviz.training.tasks.known import trainer_for
from tests.browser.chromium import launch
from tests.browser.serving import serving
from tests.browser.visitor import Visitor

PEER = "benchmarks/plain_streamlit.py"
FIRST_VISITS = {"Graph": ".js-plotly-plot .main-svg", "Pooling": "[data-epoch]"}
PICTURES = ".stage, .js-plotly-plot"
UNTIL_THE_LAST_EPOCH = (
    "Math.max(watched.newEpoch, watched.answers.find((at) => at > watched.acted)) - watched.acted"
)


@contextmanager
def watching(path, script=None):
    with serving(script=script) as address, sync_playwright() as playwright:
        visitor = Visitor(launch(playwright), address)
        visitor.page.add_init_script(path=WATCH)
        visitor.page.goto(f"{address}/{path}")
        visitor.page.locator(PICTURES).first.wait_for()
        visitor.page.wait_for_timeout(3000)
        if script is None:
            visitor.settle()
        visitor.page.evaluate("watch()")
        yield visitor


def milliseconds_until_still(page, quiet=1000):
    """The time from the last click or key to the last change in any picture."""
    rested = "performance.now() - Math.max(watched.acted, watched.answered, ...watched.changes)"
    still = f"quiet => !watched.waiting && {rested} > quiet"
    page.wait_for_function(still, arg=quiet, polling=300)
    return page.evaluate("Math.max(watched.acted, ...watched.changes.splice(0)) - watched.acted")


def live():
    print("\nTraining at 30 epochs a second: median of 5 rounds of 5 s, and the range")
    contenders = [
        *((graph, f"?graph={graph}&epochs=100000", None) for graph in ("karate", "digits", "cora")),
        (
            "cora, with attention drawn",
            "layers?graph=cora&epochs=100000&model=gat&View=Arithmetic",
            None,
        ),
        ("cora, with st.plotly_chart", "?graph=cora&view=train", PEER),
    ]
    for name, path, script in contenders:
        rates, pauses, stills, answers = [], [], [], []
        with watching(path, script) as visitor:
            page = visitor.page
            for _ in range(5):
                visitor.press("Play")
                page.wait_for_timeout(5000)
                rate = (
                    "watched.frames.splice(0).length / (performance.now() - watched.acted) * 1000"
                )
                rates.append(page.evaluate(rate))
                answers.append(page.evaluate(rate.replace("frames", "answers")))
                visitor.press("Pause")
                stills.append(milliseconds_until_still(page, quiet=2500))
                pauses.append(stills[-1] if script else page.evaluate(UNTIL_THE_LAST_EPOCH))
                page.evaluate("watched.frames.length = watched.answers.length = 0")
        print(f"  {name:30}{spread(rates, ' frames a second'):40}Pause {spread(pauses, ' ms')}")
        if script is None:
            print(f"  {'':30}gliding between {spread(answers, ' from the server')}")
            print(f"  {'':30}after Pause, any maps have settled in {spread(stills, ' ms')}")


def redraw():
    print("\nFrom a key on a slider to the last picture redrawn: median of 11, and the range")
    for graph in ("karate", "cora"):
        contenders = [
            ("K", f"filters?graph={graph}", "Order K", None),
            ("eigenvector", f"spectrum?graph={graph}", "Eigenvector k", None),
            ("one st.plotly_chart", f"?graph={graph}&view=spectrum", "Eigenvector k", PEER),
        ]
        for name, path, label, script in contenders:
            times = []
            with watching(path, script) as visitor:
                for _ in range(11):
                    visitor.page.get_by_role("slider", name=label).press("ArrowRight")
                    times.append(milliseconds_until_still(visitor.page))
            print(f"  {graph:8}{name:22}{spread(times, ' ms')}")


def start():
    print("\nStarting: median of 5, and the range")
    for name, module in (("gcnviz --help", "gcnviz"), ("streamlit --help", "streamlit")):
        command = [sys.executable, "-m", module, "--help"]
        times = [timed(lambda c=command: subprocess.check_output(c))[1] for _ in range(5)]
        print(f"  {name:40}{spread(times, ' s')}")
    with sync_playwright() as playwright:
        browser = launch(playwright)
        rounds = [[first_visits(browser, each) for each in VERSIONS] for _ in range(5)]
    for step, name in enumerate(("command to first picture", *FIRST_VISITS)):
        ours, theirs = np.array(rounds)[:, :, step].T
        print(
            f"  {name:28}{spread(ours, ' s'):28}{COMMIT} {spread(theirs, ' s'):28}"
            f"{spread(100 * (1 - ours / theirs), '% less')}"
        )


def first_visits(browser, version):
    """Seconds to the first picture, and to each page's, with three to look at each."""
    folder_of(version)
    page, began = browser.new_page(), time.monotonic()
    page.add_init_script(path=WATCH)
    with serving_version(version) as address:
        page.goto(address)
        page.evaluate("watch()")
        page.wait_for_function("watched.frames.length")
        seconds = [time.monotonic() - began]
        for name, picture in FIRST_VISITS.items():
            page.wait_for_timeout(3000)
            page.get_by_role("link", name=name, exact=True).click()
            page.wait_for_url(f"**/{name.lower()}*")
            page.locator(picture).first.wait_for()
            seconds.append(milliseconds_until_still(page) / 1000)
    page.close()
    return seconds


def watched():
    print("\nCora at full speed, in epochs a second: median of 5 alternating rounds, and the range")
    torch.set_num_threads(1)
    trainer, alone, seen = trainer_for(gcnviz.load("cora"), Settings()), [], []
    with watching("?graph=cora&epochs=100000") as visitor, threadpool_limits(1):
        visitor.page.get_by_role("combobox", name="Speed").select_option("Full speed")
        for _ in range(5):
            alone.append(1000 / timed(lambda: [trainer.step() for _ in range(1000)])[1])
            visitor.press("Play")
            visitor.page.wait_for_timeout(500)
            first, began = visitor.epoch, time.monotonic()
            visitor.page.wait_for_timeout(4000)
            seen.append((visitor.epoch - first) / (time.monotonic() - began))
            visitor.press("Pause")
            visitor.settle()
    shares = [100 * one / other for one, other in zip(seen, alone, strict=True)]
    print(f"  with no app {spread(alone)}, watched {spread(seen)}, which is {spread(shares, '%')}")


def clicks():
    print("\nOn Cora, from a click or a key to the last change in a picture: median, and the range")

    def report(name, actions):
        times = []
        for action in actions:
            action()
            page.wait_for_timeout(700)
            times.append(milliseconds_until_still(visitor.settle().page))
        assert min(times) > 0, f"{name}: no picture changed"
        print(f"  {name:36}{spread(times, ' ms')}")

    with watching("layers?graph=cora") as visitor:
        page = visitor.page
        visitor.press("Play")
        visitor.wait_for_epoch(200)
        slider, find = page.get_by_role("slider", name="Epoch"), page.get_by_role("searchbox")
        for view, node in (
            ("Embeddings", "123"),
            ("Arithmetic", "234"),
            ("Why this answer?", "345"),
        ):
            visitor.view(view)
            report(f"{view}: epoch slider", [partial(slider.press, "ArrowLeft")] * 7)
            report(
                f"{view}: selection",
                [partial(find.press, key) for key in [*node, "Backspace", "Backspace"]],
            )
            find.clear()
        for name in ("Graph", "Spectrum", "Filters", "Pooling"):
            report(
                f"first visit to {name}", [page.get_by_role("link", name=name, exact=True).click]
            )
        names = ["Train", "Graph", "Spectrum", "Filters", "Layers", "Pooling"] * 2
        report(
            "change of page",
            [page.get_by_role("link", name=name, exact=True).click for name in names],
        )
        visitor.go("Graph").choose("Class", "Reinforcement Learning")
        visitor.picture("Class").press("ArrowRight")
        visitor.picture("Class").press("Enter")
        visitor.settle()
        report(
            "painting a node, and Undo",
            [visitor.button(name).click for name in ["Paint the selected node", "Undo"] * 3],
        )

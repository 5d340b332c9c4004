"""Takes the manual's pictures. Given a folder, it saves every view in both themes there instead."""

import io
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import sync_playwright

from tests.browser.chromium import launch
from tests.browser.serving import ROOT, serving
from tests.browser.visitor import Visitor
from tests.project.scripts import offer_data, run_script, source_of

PICTURES = ROOT / "docs/pictures"


def film_training(visitor):
    """Cora's classes parting, with more frames of the early epochs, where most happens."""
    page, frames = visitor.open("?graph=cora&Mark the mistakes=no").page, []
    visitor.press("Play")
    visitor.expect_epoch(200)
    for epoch in np.unique((200 * np.linspace(0, 1, 32) ** 1.7).round().astype(int)).tolist():
        visitor.rewind(epoch).page.mouse.move(0, 0)
        frames.append(Image.open(io.BytesIO(page.screenshot())).convert("RGB"))

    # One palette for all, so that only what moves is stored again.
    reel, (width, height) = Image.fromarray(np.vstack(frames)).quantize(255), frames[0].size
    first, *rest = (
        reel.crop((0, top, width, top + height)) for top in range(0, reel.height, height)
    )
    times = [900, *[160] * (len(rest) - 1), 2500]
    first.save(PICTURES / "train.gif", save_all=True, append_images=rest, duration=times, loop=0)


def run_comparison(visitor):
    visitor.press("Run")
    visitor.text("60 of 60 runs").wait_for(timeout=300_000)


def show_the_planted_bug(visitor):
    """This needs the Planetoid files in GCNVIZ_DATA_DIR."""
    with tempfile.TemporaryDirectory() as name:
        folder = offer_data(Path(os.environ["GCNVIZ_DATA_DIR"]).resolve(), Path(name))
        run_script(source_of("planted_bug"), folder, 200)
        visitor.upload(folder / "planted_bug.gcnviz").view("Depth")


def train_on_customers(visitor):
    with tempfile.TemporaryDirectory() as name:
        script = Path(__file__).parents[1] / "assets/churn_tables.py"
        subprocess.run([sys.executable, script], cwd=name, check=True)
        visitor.upload(Path(name, "calls.csv"), Path(name, "customers.csv"))
    visitor.choose("Target", "churned").train_to(200)


SHOTS = {
    "graph": ("graph?graph=tiny", None),
    "message-passing": ("graph?graph=tiny&View=Message passing&Round=2", None),
    "spectrum": ("spectrum?graph=karate", None),
    "filters": ("filters?graph=karate", None),
    "train": ("?graph=karate", lambda visitor: visitor.train_to(300)),
    "tables": ("", train_on_customers),
    "layers": ("layers?graph=digits", lambda visitor: visitor.train_to(200)),
    "pooling": ("pooling?graph=regions", lambda visitor: visitor.train_to(60)),
    "compare": ("compare?graph=karate", run_comparison),
    "lessons": ("lessons?graph=karate", None),
    "lesson": ("?lesson=00-message-passing", None),
    "debugging": ("layers", show_the_planted_bug),
}


def for_the_manual(browser, address):
    for name, (link, prepare) in SHOTS.items():
        visitor = Visitor(browser, address).open(link)
        if prepare:
            prepare(visitor)
        visitor.settle().page.mouse.move(0, 0)
        picture = Image.open(io.BytesIO(visitor.settle().settle().page.screenshot()))
        small = picture.convert("RGB").quantize(255, Image.Quantize.FASTOCTREE)
        small.save(PICTURES / f"{name}.png", optimize=True)
        visitor.context.close()
    film_training(Visitor(browser, address))


def every_view(visitor, folder, theme):
    for page, view in visitor.open().tour():
        if visitor.settle().button("Play").count():
            visitor.press("Play")
            visitor.page.wait_for_timeout(6000)
        visitor.settle().page.screenshot(path=folder / f"{theme} {page} {view or ''}.png")


with serving() as address, sync_playwright() as playwright:
    browser = launch(playwright)
    if sys.argv[1:]:
        for theme in ("light", "dark"):
            visitor = Visitor(browser, address, theme)
            every_view(visitor, Path(sys.argv[1]), theme)
            visitor.context.close()
    else:
        for_the_manual(browser, address)

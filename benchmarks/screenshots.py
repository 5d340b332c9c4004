"""Takes the README's pictures. Given a folder, it saves every view in both themes there instead."""

import io
import sys
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import sync_playwright

from tests.browser.chromium import launch
from tests.browser.serving import ROOT, serving
from tests.browser.visitor import Visitor


def film_training(visitor):
    """The first page while it trains, with more frames of the early epochs, where most happens."""
    page, frames = visitor.open("?lang=en").page, []
    for epoch in np.unique((300 * np.linspace(0, 1, 48) ** 2).round().astype(int)).tolist():
        for _ in range(epoch - visitor.epoch):
            page.keyboard.press("s")
        visitor.wait_for_epoch(epoch)
        frames.append(Image.open(io.BytesIO(page.screenshot())).convert("RGB"))

    # One palette for all, so that only what moves is stored again.
    reel, (width, height) = Image.fromarray(np.vstack(frames)).quantize(255), frames[0].size
    first, *rest = (
        reel.crop((0, top, width, top + height)) for top in range(0, reel.height, height)
    )
    times = [700, *[110] * (len(rest) - 1), 2500]
    first.save(ROOT / "assets/train.gif", save_all=True, append_images=rest, duration=times, loop=0)


def for_readme(visitor):
    film_training(visitor)
    visitor.go("Filters").page.mouse.move(0, 0)
    visitor.settle().settle().page.screenshot(path=ROOT / "assets/filters.png")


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
        for_readme(Visitor(browser, address))

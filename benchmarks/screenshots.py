"""Takes the README's pictures. Given a folder, it saves every view in both themes there instead."""

import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.browser.chromium import launch
from tests.browser.serving import ROOT, serving
from tests.browser.visitor import Visitor


def for_readme(visitor):
    visitor.open().press("Play")
    visitor.wait_for_epoch(300)
    visitor.page.mouse.move(0, 0)
    visitor.settle().page.screenshot(path=ROOT / "assets/train.png")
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

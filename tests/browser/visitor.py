"""What a visitor does in the app, and what they can see."""

import io
import re
import time
from contextlib import contextmanager

import numpy as np
from PIL import Image, ImageColor
from playwright.sync_api import expect
from scipy import ndimage

VIEWS = {
    "Graph": ["Edit", "Message passing", "Telling graphs apart", "Grid or graph", "Shuffle"],
    "Spectrum": ["Eigenvectors", "Clusters", "Fourier"],
    "Filters": ["Convolution theorem", "Chebyshev", "Derivation", "Fit a filter"],
    "Train": [],
    "Layers": ["Embeddings", "Units", "Arithmetic", "Why this answer?", "Depth"],
    "Pooling": ["By hand", "On my graph", "Race", "Inside a pooling"],
    "Compare": [],
}
PATIENCE_SECONDS = 60
UNDER_WAY = '[data-stale="true"], :is(.stage, .rounds)[aria-busy="true"]'
expect.set_options(timeout=PATIENCE_SECONDS * 1000)
# Streamlit puts one element in a component, and our module adds its own once it has been fetched.
ARE_COMPONENTS_MOUNTED = """() => {
    const hosts = [...document.querySelectorAll("[data-testid=stBidiComponentIsolated]")];
    return hosts.length > 0 && hosts.every((host) => host.shadowRoot?.childElementCount > 1);
}"""


class Visitor:
    """One browser tab at 1366 × 768. It notes script errors and every address it asks for."""

    def __init__(self, browser, address, theme="light"):
        self.address, self.requests, self.errors = address, [], []
        self.context = browser.new_context(
            viewport={"width": 1366, "height": 768}, color_scheme=theme
        )
        self.page = self.context.new_page()
        self.page.set_default_timeout(PATIENCE_SECONDS * 1000)
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on("websocket", lambda socket: self.requests.append(socket.url))
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))

    def open(self, path="", *, has_sidebar=True):
        self.page.goto(f"{self.address}/{path}")
        return self._wait_for_the_sidebar("visible" if has_sidebar else "attached")

    def _wait_for_the_sidebar(self, state):
        self.page.locator(".st-key-save").wait_for(state=state)
        return self.settle()

    def settle(self):
        """Wait until the script has been at rest for a moment, and check that nothing broke."""
        resting = self.page.locator('[data-test-script-state="notRunning"]')
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            assert time.monotonic() < deadline, "the page never came to rest"
            resting.wait_for()
            self.page.wait_for_function(ARE_COMPONENTS_MOUNTED)
            self.page.wait_for_timeout(250)
            if resting.count() and not self.page.locator(UNDER_WAY).count():
                break
        assert not self.page.get_by_text("internal error").count()
        assert not self.page.get_by_test_id("stException").count()
        assert not self.page.get_by_text("BidiComponent Error").count()
        return self

    def go(self, page):
        self.page.get_by_test_id("stHeader").get_by_role("link", name=page, exact=True).click()
        self.page.wait_for_url(lambda url: page == "Train" or f"/{page.lower()}" in url)
        return self.settle()

    def view(self, name):
        self.page.get_by_role("radio", name=name).click()
        return self.settle()

    def tour(self, pages=VIEWS):
        """Open every view of every page in turn."""
        for page in pages:
            self.go(page)
            for view in VIEWS[page] or [None]:
                if view and not self.page.get_by_role("radio", name=view).is_checked():
                    self.view(view)
                yield page, view

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, name):
        self.button(name).click()

    def text(self, words):
        return self.page.get_by_text(words).first

    def open_list(self, box):
        """The options of a select box. Scrolling closes them, so the box first comes into view."""
        box.hover()
        self.settle()
        box.click()
        return self.page.get_by_role("option")

    def choose(self, label, option):
        box = self.page.get_by_role("combobox", name=label, exact=True)
        self.open_list(box)
        box.fill(option)
        self.page.get_by_role("option", name=option).first.click()
        return self.settle()

    def choose_model(self, title):
        self.page.locator(".st-key-model").get_by_test_id("stPopoverButton").click()
        self.page.locator(".st-key-models strong").get_by_text(title, exact=True).click()
        expect(self.page.locator(".st-key-models")).to_be_hidden()
        return self.settle()

    def type_in(self, label, value):
        box = self.page.get_by_role("spinbutton", name=label, exact=True)
        box.fill(str(value))
        box.press("Enter")
        return self.settle()

    def slide(self, label, steps):
        for _ in range(abs(steps)):
            self.page.get_by_role("slider", name=label).press(
                "ArrowRight" if steps > 0 else "ArrowLeft"
            )
        return self.settle()

    def offer(self, *files):
        """Put a graph file, and a node table if there is one, into the upload dialog."""
        self.page.get_by_test_id("stSidebar").get_by_role("button", name="Upload").first.click()
        dialog = self.page.get_by_role("dialog")
        for number, file in enumerate(files):
            self.settle()
            dialog.locator("input[type=file]").nth(number).set_input_files(file)
            expect(dialog.get_by_text(file.name).first).to_be_visible()
            expect(self.open_button).to_be_visible()
        return self.settle()

    @property
    def open_button(self):
        return self.page.get_by_role("dialog").get_by_test_id("stBaseButton-primary")

    def confirm(self):
        self.open_button.click()
        expect(self.page.get_by_role("dialog")).to_be_hidden()
        return self.settle()

    def upload(self, *files):
        return self.offer(*files).confirm()

    @property
    def epoch(self):
        return int(self.page.locator("[data-epoch]").get_attribute("data-epoch"))

    def wait_for_epoch(self, least):
        live = self.page.locator("[data-epoch]").element_handle()
        self.page.wait_for_function(
            "([live, least]) => live.dataset.epoch >= least", arg=[live, least]
        )

    def download(self, label):
        """The bytes of the file that a button saves.

        The button is disabled while it fetches, and loses the focus, so keys go unheard until then.
        """
        with self.page.expect_download() as waiting:
            self.press(label)
        expect(self.button(label)).to_be_enabled()
        return waiting.value.path().read_bytes()

    def picture(self, title):
        return self.page.get_by_role("img", name=f"{title}:")

    def spots(self, picture, colour, tolerance=30):
        """The page coordinates of the centres of the discs of one colour, from left to right."""
        pixels = np.asarray(Image.open(io.BytesIO(picture.screenshot())).convert("RGB"), dtype=int)
        matches = np.abs(pixels - ImageColor.getrgb(colour)).max(axis=2) <= tolerance
        discs, count = ndimage.label(
            ndimage.binary_opening(ndimage.binary_fill_holes(matches), iterations=2)
        )
        box = picture.bounding_box()
        centres = ndimage.center_of_mass(discs > 0, discs, range(1, count + 1))
        return sorted((box["x"] + x, box["y"] + y) for y, x in centres)

    def train_to(self, epoch):
        self.page.get_by_role("combobox", name="Speed").select_option("Full speed")
        self.press("Play")
        self.wait_for_epoch(epoch)
        expect(self.button("Play")).to_be_visible()
        return self.settle()

    def rewind(self, epoch):
        self.page.get_by_role("slider", name="Epoch", exact=True).fill(str(epoch))
        return self.expect_epoch(epoch)

    def expect_epoch(self, epoch):
        expect(self.page.locator("[data-epoch]")).to_have_attribute("data-epoch", str(epoch))
        return self.settle()

    def reload(self):
        self.page.reload()
        return self._wait_for_the_sidebar("visible")

    @contextmanager
    def second_person(self):
        """Someone who opens this tab's address in a browser of their own."""
        # A slider reports to the page, and so to the address, once it has come to rest.
        address = self.settle().settle().page.url
        other = Visitor(self.context.browser, self.address)
        try:
            yield other.open(address.removeprefix(f"{self.address}/"))
            assert other.errors == []
        finally:
            other.context.close()

    def drag(self, start, end, rest_ms=0):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.wait_for_timeout(rest_ms)
        self.page.mouse.move(*end, steps=6)
        self.page.mouse.up()


class HeldSocket:
    """Keeps back what a page sends to its script, as a slow network would."""

    def __init__(self, page):
        self._held = None
        page.route_web_socket(re.compile("_stcore/stream"), self._connect)

    def _connect(self, socket):
        self._server = socket.connect_to_server()
        socket.on_message(self._receive)

    def _receive(self, message):
        (self._server.send if self._held is None else self._held.append)(message)

    def hold(self):
        self._held = []

    def pass_one(self):
        self._server.send(self._held.pop(0))

    def pass_all(self, page, *, at_least):
        while len(self._held) < at_least:
            page.wait_for_timeout(50)
        held, self._held = self._held, None
        for message in held:
            self._server.send(message)
            page.wait_for_timeout(100)

    def pass_last(self):
        """Streamlit heeds only the last of the messages that reach it while it is busy."""
        self._server.send(self._held[-1])
        self._held = None

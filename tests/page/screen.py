"""An exported page in the system's Chromium, and what a game master can do with it."""

import re
import shutil
from contextlib import contextmanager
from pathlib import Path

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
PHONE = {"width": 360, "height": 740}
WIDE = {"width": 1280, "height": 800}

_QUIET = ["--disable-gpu", "--disable-quic"]


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=_QUIET)
        yield browser
        browser.close()


class Screen:
    def __init__(self, browser, **options):
        self.faults = []
        self._address = None
        self.page = browser.new_page(**options)
        self.page.on("pageerror", lambda error: self.faults.append(error.message))
        self.page.on("console", lambda message: self.faults.append(message.text))
        self.page.on("request", self._note_a_request)

    def open(self, file, size=PHONE):
        self._address = Path(file).resolve().as_uri()
        self.page.set_viewport_size(size)
        self.page.goto(self._address)

    def tap(self, name):
        """Tap the button that has that name, or whose name starts with that question."""
        name = str(name)
        self.page.get_by_role("button", name=name, exact=not name.endswith("?")).first.click()

    def type_the_die(self, number):
        self.page.get_by_role("spinbutton", name="type the player's").fill(str(number))
        self.page.keyboard.press("Enter")

    def fill(self, label, value):
        self.page.get_by_role("spinbutton", name=re.compile(f"^{label} ")).fill(str(value))

    def load_the_dice(self, *fractions):
        """Make each die fall at the next of `fractions` of its faces, and then at the last."""
        self.page.evaluate(
            "left => { Math.random = () => left.length > 1 ? left.shift() : left[0]; }",
            list(fractions),
        )

    def pause(self):
        """Let so much time pass that the next tap is about another fumble, and stop the clock."""
        self.page.evaluate(
            "() => { const now = performance.now() + 9000; performance.now = () => now; }"
        )

    def texts(self, selector):
        return [" ".join(text.split()) for text in self.page.locator(selector).all_inner_texts()]

    @property
    def headline(self):
        return "".join(self.texts("#answer h2"))

    @property
    def answer(self):
        """Each line of the answer, from its header to its foot."""
        return self.texts("#answer :is(p, h2, .other)")

    def _note_a_request(self, request):
        if request.url != self._address:
            self.faults.append(request.url)

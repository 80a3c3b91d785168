"""An exported page in the system's Chromium, and what a game master can do with it."""

import re
import shutil
from contextlib import contextmanager
from pathlib import Path

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
PHONE = {"width": 360, "height": 560}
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
        self.page = browser.new_context(**options).new_page()
        self.page.set_default_timeout(10_000)
        self.page.on("pageerror", lambda error: self.faults.append(error.message))
        self.page.on("console", lambda message: self.faults.append(message.text))
        self.page.on("request", self._note_a_request)

    def open(self, file, size=PHONE):
        """Open a page as on a device that has not seen it before."""
        if self._address:
            self.page.evaluate("localStorage.clear()")
        self._address = Path(file).resolve().as_uri()
        self.page.set_viewport_size(size)
        self.page.goto(self._address)

    def button(self, name):
        """The button that has that name, or whose name starts with that question."""
        end = "" if str(name).endswith("?") else "$"
        pattern = re.compile(f"^{re.escape(str(name))}{end}".replace("/", r"\/"), re.IGNORECASE)
        return self.page.get_by_role("button", name=pattern).first

    def tap(self, *names):
        for name in names:
            self.button(name).click()

    def roll(self):
        self.page.locator("#roll").click()

    def view(self, name):
        """Turn to the answer ("now"), the fields, the log or the chart, if that needs a tap."""
        tab = self.page.locator(f"#views [value={name}]")
        if tab.is_visible():
            tab.click()

    def type_the_die(self, number):
        self.page.keyboard.type(f"{number}\n")

    def field(self, label):
        self.view("fields")
        return self.page.get_by_label(re.compile(f"^{label} "))

    def fill(self, label, value):
        self.field(label).fill(str(value))

    def move_to(self, column):
        self.page.get_by_label("Wrong column?").select_option(label=column)

    def load_the_dice(self, *fractions):
        """Make each die fall at the next of `fractions` of its faces, and then at the last."""
        self.page.evaluate(
            "left => { Math.random = () => left.length > 1 ? left.shift() : left[0]; }",
            list(fractions),
        )

    def texts(self, selector):
        return [" ".join(text.split()) for text in self.page.locator(selector).all_text_contents()]

    @property
    def headline(self):
        return "".join(self.texts("#answer h2"))

    @property
    def answer(self):
        """Each line of the answer, from its header to its foot."""
        return self.texts("#answer :is(p, h2, .case)")

    @property
    def log(self):
        """The die and the headline of each entry, from the oldest to the newest."""
        entries = zip(self.texts(".entry .die"), self.texts(".entry b"), strict=True)
        return [f"{die} {headline}".strip() for die, headline in entries][::-1]

    def _note_a_request(self, request):
        if request.url != self._address:
            self.faults.append(request.url)

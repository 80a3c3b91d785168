"""The main flow in Firefox and WebKit, on a page that comes over plain http as it does on Wi-Fi.

WebKit needs a display, such as that of `xvfb-run`.
"""

import base64
import os
import shutil
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO
from pathlib import Path
from threading import Thread

import pypdf
import pytest

webdriver = pytest.importorskip("selenium.webdriver", reason="the extra called browser is missing")

# A desktop browser's window cannot be as narrow as a phone, but this has the same layout.
NARROW, WIDE = (520, 760), (1300, 900)


def firefox():
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    driver = shutil.which("geckodriver")
    if not (program and driver):
        pytest.skip("Firefox or geckodriver is not installed")
    options = webdriver.FirefoxOptions()
    options.binary_location = program
    options.add_argument("-headless")
    return webdriver.Firefox(options, webdriver.FirefoxService(driver))


def webkit():
    program = next(Path("/usr/lib").glob("*/webkit2gtk-4.1/MiniBrowser"), None)
    driver = shutil.which("WebKitWebDriver")
    if not (program and driver and os.environ.get("DISPLAY")):
        pytest.skip("WebKitGTK is not installed, or has no display")
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(program)
    options.add_argument("--automation")
    return webdriver.WebKitGTK(options, webdriver.WebKitGTKService(driver))


class Window:
    def __init__(self, driver):
        self.driver = driver

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def tap(self, *names):
        for name in names:
            is_named = f'@aria-label="{name}" or normalize-space()="{name}"'
            self.driver.find_element("xpath", f"//button[{is_named}]").click()

    def type(self, keys):
        webdriver.ActionChains(self.driver).send_keys(keys).perform()

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)"
        return self.driver.execute_script(script, selector)


@pytest.fixture(params=[firefox, webkit])
def opened(request, cli, tmp_path, monkeypatch):
    monkeypatch.setenv("SE_OFFLINE", "true")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with request.param() as driver, ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        driver.implicitly_wait(10)

        def open_page(system, size):
            cli(f"export {system} -o {system}.html")
            driver.set_window_size(*size)
            driver.get(f"http://127.0.0.1:{server.server_port}/{system}.html")
            return Window(driver)

        yield open_page
        server.shutdown()


def test_an_evening(opened):
    on_a_phone(opened("wall", NARROW))
    on_a_laptop(opened("percentile", WIDE))
    window = opened("5e", NARROW)
    window.tap("spell", "20 Critical hit", 19)
    assert window.texts(".entry b") == ["A small noon"]


def on_a_phone(window):
    place = window.find("#roll").rect
    first, under_it = (window.find(f"#columns button:nth-child({each})").rect for each in (1, 2))
    assert first["x"] == under_it["x"]
    window.tap("armed, crowded", 13)
    window.find(".other").click()
    window.tap("missile, crowded", 17)
    window.find("#move option[value='armed crowded']").click()
    assert window.texts("#answer p")[0] == "armed, crowded · d20 = 17 (L)"
    window.driver.execute_script("window.Math.random = () => 0.42")
    webdriver.ActionChains(window.driver).double_click(window.find("#roll")).perform()
    assert window.find("#roll").rect == place

    window.tap("Chart")
    window.find(".grid a").click()
    assert window.find("#reading b").text == "Hit self."
    window.driver.refresh()
    assert window.texts(".entry b") == ["Slip", "Other enemy's free attack", "Drop weapon"]
    window.tap("Log 3")
    window.find("li:last-child .entry").click()
    assert window.texts("#answer h2") == ["Drop weapon instead of Drop shield (J)"]

    # Loopback counts as secure, and so has the clipboard that Wi-Fi lacks.
    window.driver.execute_script("""
        delete window.Navigator.prototype.clipboard;
        window.addEventListener("copy", ({target}) => {
          window.copied = target.value.slice(target.selectionStart, target.selectionEnd);
        });
    """)
    window.tap("Copy", "Copied")
    copied = window.driver.execute_script("return window.copied")
    assert copied.startswith("Wall · armed, crowded · d20 = 13")


def on_a_laptop(window):
    skill = window.find("#fields input")
    skill.click()
    window.type("65" + webdriver.Keys.ENTER + "55" + webdriver.Keys.ENTER)
    assert "against 65 or less" in window.texts("#answer .words")[0]
    window.type("r")
    assert len(window.texts(".entry")) == 2


@pytest.mark.parametrize("opened", [firefox], indirect=True)
def test_firefox_prints_each_house_rule_on_one_sheet(opened):
    for system in ("sw", "wall", "murphy"):
        printed = opened(system, WIDE).driver.print_page()
        assert len(pypdf.PdfReader(BytesIO(base64.b64decode(printed))).pages) == 1

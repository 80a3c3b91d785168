"""Redraw the manual's pictures of the GM screen: python -m tests.page.picture"""

import subprocess
import tempfile
from base64 import b64encode
from datetime import datetime, timedelta
from pathlib import Path

from tests.page.screen import Screen, chromium
from tests.support import FUMBLE, ROOT

WIDE = {"width": 1280, "height": 720}
PHONE = {"width": 360, "height": 640}
GAP = 24
EVENING = datetime(2026, 3, 14, 20, 5)
APART = timedelta(minutes=7)


def shot(browser, system, taps, size, scheme="light", view="now"):
    """A picture of a page after some `taps`, of which each list is one fumble."""
    with tempfile.TemporaryDirectory() as scratch:
        page = Path(scratch, "page.html")
        subprocess.run([*FUMBLE, "export", system, "-o", page], check=True, capture_output=True)
        screen = Screen(browser, color_scheme=scheme, reduced_motion="reduce", locale="en-GB")
        screen.open(page, size)
    screen.load_the_dice(0.8)
    for number, fumble in enumerate(taps):
        screen.page.clock.set_fixed_time(EVENING + number * APART)
        screen.tap(*fumble)
    screen.view(view)
    screen.page.evaluate("document.querySelector('#chart').scrollTop = 0")
    return screen.page.screenshot()


def main():
    wall = [["Missile, crowded", 17], ["Armed, crowded", 13], [9], [18], [3]]
    with chromium() as browser:
        (ROOT / "docs" / "screen.png").write_bytes(shot(browser, "wall", wall, WIDE))
        phones = [
            shot(browser, "wall", wall[:2], PHONE),
            shot(browser, "5e", [["Spell", "20 Critical hit", 18]], PHONE, "dark"),
            shot(browser, "wall", wall, PHONE, "dark", view="log"),
        ]
        images = (f'<img src="data:image/png;base64,{b64encode(png).decode()}">' for png in phones)
        size = {"width": len(phones) * (PHONE["width"] + GAP) - GAP, "height": PHONE["height"]}
        together = browser.new_page(viewport=size)
        style = f"display: flex; gap: {GAP}px; margin: 0"
        together.set_content(f'<body style="{style}">{"".join(images)}</body>')
        together.screenshot(path=ROOT / "docs" / "phones.png", omit_background=True)


if __name__ == "__main__":
    main()

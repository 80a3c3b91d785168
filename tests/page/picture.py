"""Redraw the manual's picture of the GM screen: python -m tests.page.picture"""

import subprocess
import tempfile
from base64 import b64encode
from pathlib import Path

from tests.page.screen import Screen, chromium
from tests.support import FUMBLE, ROOT

HEIGHT = 700
GAP = 20
SIZES = {"light": 1100, "dark": 360}


def shot(browser, page, scheme):
    screen = Screen(browser, color_scheme=scheme)
    screen.open(page, {"width": SIZES[scheme], "height": HEIGHT})
    screen.load_the_dice(0.5)
    screen.tap("Missile, crowded")
    screen.pause()
    screen.load_the_dice(0.12, 0.8)
    screen.tap("Armed, crowded")
    screen.page.evaluate("scrollTo(0, 0)")
    return f'<img src="data:image/png;base64,{b64encode(screen.page.screenshot()).decode()}">'


def main():
    with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
        page = Path(scratch, "wall.html")
        subprocess.run([*FUMBLE, "export", "wall", "-o", page], check=True)
        images = "".join(shot(browser, page, scheme) for scheme in SIZES)
        size = {"width": sum(SIZES.values()) + 3 * GAP, "height": HEIGHT + 2 * GAP}
        both = browser.new_page(viewport=size)
        style = f"display: flex; gap: {GAP}px; margin: {GAP}px; background: #8a8f98"
        both.set_content(f'<body style="{style}">{images}</body>')
        both.screenshot(path=ROOT / "docs" / "screen.png")


if __name__ == "__main__":
    main()

"""The GM screen's figures in docs/performance.md: python -m tests.benchmarks.page

It needs Chromium, and the extra called browser.
"""

import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from tests.benchmarks import big_tables
from tests.page.screen import PHONE, WIDE, Screen, chromium
from tests.support import FUMBLE

TAPS = 21
SLOWED = 4
FULL_LOG = 50

# A task that is queued from an animation frame runs once that frame is painted.
TAP_TO_PAINT = """
async () => {
  await new Promise(requestAnimationFrame);
  await new Promise(done => setTimeout(done, 100));
  const start = performance.now();
  document.querySelector("#roll").click();
  await new Promise(requestAnimationFrame);
  await new Promise(done => setTimeout(done));
  return performance.now() - start;
}
"""


def seconds_for(action):
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def tap_milliseconds(screen):
    """The log is filled first, since each roll draws it and saves it."""
    screen.page.locator("#columns button").first.dispatch_event("click")
    screen.page.keyboard.type("r" * FULL_LOG)
    return statistics.median(screen.page.evaluate(TAP_TO_PAINT) for _ in range(TAPS))


def measure(browser, name, system):
    page = Path(f"{Path(system).stem}-screen.html")
    export = [*FUMBLE, "export", system, "-o", page]
    to_export = seconds_for(lambda: subprocess.run(export, check=True, capture_output=True))
    screen = Screen(browser)
    to_open = seconds_for(lambda: screen.open(page, WIDE))
    wide = tap_milliseconds(screen)
    screen.open(page, PHONE)
    phone = tap_milliseconds(screen)
    processor = screen.page.context.new_cdp_session(screen.page)
    processor.send("Emulation.setCPUThrottlingRate", {"rate": SLOWED})
    slowed = tap_milliseconds(screen)
    screen.page.close()
    size = f"{page.stat().st_size / 1000:,.0f} KB"
    taps = f"{wide:.0f} ms | {phone:.0f} ms | {slowed:.0f} ms"
    print(f"| {name} | {size} | {to_export:.1f} s | {to_open:.1f} s | {taps} |", flush=True)


def main():
    with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
        os.chdir(scratch)
        os.environ["FUMBLE_HOME"] = "home"
        print(f"Chromium {browser.version}\n")
        print("| table | file | export | open | a tap, wide | a tap, phone | the same, slowed |")
        print("|---|---|---|---|---|---|---|")
        measure(browser, "`wall`", "wall")
        measure(browser, "10,000 rows", big_tables.write(Path(), "yaml", 10_000))


if __name__ == "__main__":
    main()

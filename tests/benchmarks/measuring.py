"""Timing whole processes, and weighing them. These tools need POSIX; fumble does not."""

import os
import pty
import statistics
import subprocess
import sys
import time
from contextlib import suppress
from typing import NamedTuple

# A child's peak memory starts from its parent's, so a small parent stands in between.
_WEIGH = """
import os, resource, sys
if cap := int(sys.argv[1]):
    resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
child = os.posix_spawn(sys.argv[2], sys.argv[2:], os.environ, file_actions=quiet)
_, status, usage = os.wait4(child, 0)
print(os.waitstatus_to_exitcode(status), usage.ru_maxrss)
"""


class Command(NamedTuple):
    args: list
    env: dict | None = None
    on_terminal: bool = False

    def seconds(self):
        env = {**os.environ, "TERM": "xterm-256color", "COLUMNS": "80", **(self.env or {})}
        if self.on_terminal:
            reading, writing = pty.openpty()
        else:
            reading, writing = os.pipe()
        start = time.perf_counter()
        child = subprocess.Popen(
            self.args, env=env, stdin=subprocess.DEVNULL, stdout=writing, stderr=subprocess.PIPE
        )
        os.close(writing)
        with suppress(OSError):
            while os.read(reading, 1 << 16):
                pass
        _, message = child.communicate()
        if child.returncode:
            raise SystemExit(f"failed: {self.args}\n{message.decode()}")
        took = time.perf_counter() - start
        os.close(reading)
        return took


class Weighed(NamedTuple):
    status: int
    megabytes: float
    seconds: float
    message: str


def weigh(args, memory_cap=0):
    start = time.perf_counter()
    launcher = [sys.executable, "-S", "-c", _WEIGH, str(memory_cap), *map(str, args)]
    done = subprocess.run(launcher, capture_output=True, text=True, check=True)
    status, peak = map(int, done.stdout.split())
    if sys.platform != "darwin":
        peak *= 1024
    return Weighed(status, peak / 1e6, time.perf_counter() - start, done.stderr)


def spread(figures, unit, decimals=0):
    """The median, and the middle half of the figures, which shows their noise."""
    low, median, high = (f"{each:.{decimals}f}" for each in statistics.quantiles(figures))
    return f"{median} {unit} ({low} to {high})"

"""The command line. click and rich are used here and nowhere else."""

import gc
import os
import sys
from contextlib import suppress


def main() -> None:
    # Imports make many objects that all stay, so collecting among them only costs start-up time.
    gc.disable()
    try:
        status = _run(sys.argv[1:])
    except KeyboardInterrupt:
        status = 130
    _flush_or_discard()
    gc.freeze()
    sys.exit(status)


def _run(args: list[str]) -> int:
    from fumbles.cli import screen

    screen.prepare_streams()
    # A roll with no options needs no parser, and importing click would add a third to its time.
    if args[:1] == ["roll"] and not any(arg.startswith("-") for arg in args):
        from fumbles.cli.rolling import roll
        from fumbles.cli.session import Request, guarded

        return guarded(lambda: roll(Request(args[1:])))
    from fumbles.cli import app

    gc.freeze()
    gc.enable()
    return app.run(args)


def _flush_or_discard() -> None:
    """Python's own last flush would complain about a closed pipe."""
    try:
        sys.stdout.flush()
    except OSError:
        with suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())

"""The command line. click and rich are used here and nowhere else."""

import gc
import os
import sys
from contextlib import suppress

INTERRUPTED = 130


def main() -> None:
    # Imports make many objects that all stay, so collecting among them only costs start-up time.
    gc.disable()
    try:
        from fumbles.cli import app, screen

        gc.freeze()
        gc.enable()
        screen.prepare_streams()
        status = app.run(None)
    except KeyboardInterrupt:
        status = INTERRUPTED
    _flush_or_discard()
    sys.exit(status)


def _flush_or_discard() -> None:
    """Python's own last flush would complain about a closed pipe."""
    try:
        sys.stdout.flush()
    except OSError:
        with suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())

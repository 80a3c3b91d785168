"""The entry point of `fumble`, which does as little as it can before a roll.

Most of a roll's time goes to imports, so those of this module wait until they are needed.
"""

import gc
import os
import sys
from contextlib import suppress

from fumbles.cli import terminal


def main() -> None:
    """Run the command line, and exit with its status."""
    # Imports make many objects that all stay, so collecting among them only costs start-up time.
    gc.disable()
    terminal.prepare_streams()
    try:
        status = _run(sys.argv[1:])
    except KeyboardInterrupt:
        status = terminal.INTERRUPTED
    finally:
        # This spares the collection that Python makes on its way out, even after click's own exit.
        gc.freeze()
        _flush_or_discard()
    sys.exit(status)


def _run(arguments: list[str]) -> int:
    from fumbles.cli.app import fumble
    from fumbles.cli.shell import Shell

    gc.freeze()
    gc.enable()
    return Shell().run(fumble, arguments)


def _flush_or_discard() -> None:
    """Python's own last flush would complain about a closed pipe."""
    try:
        sys.stdout.flush()
    except OSError:
        with suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())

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
    from fumbles.cli.seat import Seat
    from fumbles.session.requests import Request

    seat = Seat.in_a_shell()
    match arguments:
        case ["roll", *words] if not any(word.startswith("-") for word in words):
            # With no options it needs no parser, and click would add a quarter to its time.
            return seat.run(lambda: seat.roll(Request(words)))

    from fumbles.cli import app, parsing

    gc.freeze()
    gc.enable()
    return seat.run(lambda: parsing.run(app.fumble, arguments, seat))


def _flush_or_discard() -> None:
    """Python's own last flush would complain about a closed pipe."""
    try:
        sys.stdout.flush()
    except OSError:
        with suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())

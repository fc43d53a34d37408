"""Errors that a user can mend, and the one place that prints them."""

import difflib
import os
import sys
from collections.abc import Callable, Iterable


class SarcasmError(Exception):
    """A problem with the user's input or set-up. The message names the cause and the cure."""


class ServerError(SarcasmError):
    """A chat model's server refuses us or cannot be reached."""


def suggest(name: str, valid: Iterable[str]) -> str:
    """Return " Did you mean 'x'?" for the nearest valid name, or nothing if none is near."""
    nearest = difflib.get_close_matches(name, list(valid), n=1)
    return f" Did you mean '{nearest[0]}'?" if nearest else ""


def run_command(command: Callable[[], int | None]) -> int:
    """Run a command's body and return its exit status, with a short message in place of a traceback."""
    try:
        status = command() or 0
        sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes standard output again at exit, which would fail a second time.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        return 130
    except SarcasmError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        cause = error.strerror or error
        print(f"error: {where}{cause}. Check the path, its permissions and the free space.", file=sys.stderr)
        return 2
    return status

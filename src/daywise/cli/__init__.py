"""The `daywise` command: options in, words out.

`commands` lists them all; they live in a package for each audience, and share `options` and `printing`. Each imports
the rest of Daywise only when it runs, so that `--help` is instant.
"""

import io
import logging
import sys

from daywise.cli.commands import app
from daywise.cli.printing.terminal import EXIT_BAD_INPUT, warn
from daywise.process import tune_memory


class _WarningHandler(logging.Handler):
    """Shows what the library logs on standard error."""

    def emit(self, record: logging.LogRecord) -> None:
        from daywise.cli.remedies import with_remedy
        from daywise.programme.messages import Message

        warn(with_remedy(record.msg) if isinstance(record.msg, Message) else self.format(record))


def main() -> None:
    """Runs the command in `sys.argv`. Bad input ends it with a message; only a fault of ours shows a traceback."""
    tune_memory()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # A terminal that is not UTF-8 cannot show every title.
    logging.getLogger("daywise").handlers = [_WarningHandler()]
    try:
        app(prog_name="daywise")
    except OSError as error:
        warn(f"error: {error.filename}: {error.strerror}" if error.filename else f"error: {error}")
        sys.exit(EXIT_BAD_INPUT)
    except MemoryError:
        warn("error: this machine has too little memory for so large a job")
        sys.exit(EXIT_BAD_INPUT)
    except ValueError as error:
        from daywise.cli.remedies import with_remedy
        from daywise.programme import DaywiseError

        if not isinstance(error, DaywiseError):
            raise
        warn(f"error: {with_remedy(error.message)}")
        sys.exit(EXIT_BAD_INPUT)

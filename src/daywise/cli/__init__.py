"""The `daywise` command. Each command imports what it needs when it runs, so that `--help` is instant."""

import io
import logging
import sys

import typer

from daywise.cli.attendees import files, plan, recommend
from daywise.cli.organisers import demand, serve, upkeep
from daywise.cli.printing.terminal import warn
from daywise.cli.researchers import behaviour, devir, evaluate, simulate, solve, stats

app = typer.Typer(
    help="Out of hundreds of parallel things, what should I do today, and can I walk it?",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
PANELS = {
    "Attendees": (plan, recommend, files),
    "Organisers": (serve, demand, upkeep),
    "Researchers": (evaluate, stats, behaviour, simulate, solve),
}
for panel, modules in PANELS.items():
    for module in modules:
        for entry in module.commands.registered_commands:
            entry.rich_help_panel = panel
        app.add_typer(module.commands)
app.add_typer(devir.commands, name="devir", rich_help_panel="Researchers")


class _Warnings(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        from daywise.cli.remedies import with_remedy
        from daywise.programme.messages import Message

        warn(with_remedy(record.msg) if isinstance(record.msg, Message) else self.format(record))


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a terminal that is not UTF-8 cannot show every title
    logging.getLogger("daywise").handlers = [_Warnings()]
    try:
        app(prog_name="daywise")
    except (ValueError, OSError) as error:
        from daywise.cli.remedies import with_remedy
        from daywise.programme import DaywiseError

        if isinstance(error, OSError):
            warn(f"error: {error.filename}: {error.strerror}" if error.filename else f"error: {error}")
        elif isinstance(error, DaywiseError):
            warn(f"error: {with_remedy(error.message)}")
        else:
            raise
        sys.exit(2)

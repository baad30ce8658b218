"""The options of `fsr eval`."""

from argparse import ArgumentParser
from collections.abc import Callable


def add_lab_commands(parser: ArgumentParser, add_run_options: Callable[[ArgumentParser], None]) -> None:
    parser.add_subparsers(metavar="COMMAND", required=True)

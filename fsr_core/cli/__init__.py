"""The `fsr` command: parse, call, print. Each command imports what it needs, so that `--help` is instant."""

import io
import os
import re
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from fsr_core.cli.parser import build_parser
from fsr_core.errors import FsrError


def main(argv: Sequence[str] | None = None) -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    parser = build_parser()
    arguments = parser.parse_args(argv)
    if any(isinstance(value, str) and re.search("[\ud800-\udfff]", value) for value in vars(arguments).values()):
        parser.error("an argument is not valid UTF-8")
    module, _, function = arguments.handler.partition(":")
    try:
        sys.exit(getattr(import_module(f"{__name__}.{module}"), function)(arguments) or 0)
    except BrokenPipeError:
        # The reader, such as `head`, has had enough; Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(0)
    except (FsrError, OSError) as error:
        sys.exit(f"fsr: {' '.join(str(error).split())}")
    except KeyboardInterrupt:
        sys.exit(130)

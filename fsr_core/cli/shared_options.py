"""The options that several commands have."""

import os
from argparse import ArgumentParser, BooleanOptionalAction, _ActionsContainer, _SubParsersAction
from pathlib import Path
from typing import NoReturn

SPEC = "extractive, anthropic:MODEL, openai:MODEL or compatible:MODEL"


class Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}. See `{self.prog} --help`.\n")


def path(text: str) -> Path:
    return Path(os.path.expanduser(text)).absolute()  # noqa: PTH111 (Path's own raises for an unknown user)


def add_command(
    commands: "_SubParsersAction[Parser]", name: str, handler: str, help: str, *, on_workspace: bool = True
) -> Parser:
    """`handler` is `module:function`, under `fsr_core.cli`."""
    added = commands.add_parser(name, help=help, description=f"{help[0].upper()}{help[1:]}.")
    added.set_defaults(handler=handler)
    if on_workspace:
        added.add_argument("workspace", type=path, metavar="DIR", help="the research's folder")
    return added


def add_base_url(parser: _ActionsContainer) -> None:
    parser.add_argument("--base-url", metavar="URL", help="the server of a compatible: model")


def add_caps(parser: _ActionsContainer) -> None:
    parser.add_argument("--max-cost", type=float, metavar="USD", help="the cap on all its spending (default 10)")
    parser.add_argument("--max-tokens", type=int, metavar="N", help="the cap for a model with no known price")


def add_model_options(parser: ArgumentParser) -> None:
    """For a command that has one job for a model."""
    parser.add_argument("--backbone", metavar="SPEC", help=SPEC)
    add_base_url(parser)
    parser.add_argument("--workers", type=int, metavar="N", help="sessions at once (default 6)")
    add_caps(parser)


def add_run_options(parser: ArgumentParser) -> None:
    engines = parser.add_argument_group("engines")
    engines.add_argument("--backbone", metavar="SPEC", help=f"{SPEC}; default: a provider whose key is set")
    engines.add_argument("--builder", metavar="SPEC", help="the backbone that researches")
    engines.add_argument("--writer", metavar="SPEC", help="the backbone that writes")
    engines.add_argument("--helper", metavar="SPEC", help="a small model that condenses pages and reviews claims")
    add_base_url(engines)
    engines.add_argument("--window", type=int, metavar="TOKENS", help="the context window; default: found out")
    engines.add_argument("--reasoning", metavar="EFFORT", help="such as low, medium or high; default: the model's own")
    budget = parser.add_argument_group("budget")
    budget.add_argument("--depth", choices=["quick", "standard", "deep"], help="how much is read (default standard)")
    budget.add_argument("--rounds", type=int, metavar="N", help="builder rounds in all (3 at standard depth)")
    budget.add_argument("--workers", type=int, metavar="N", help="sessions at once (default 6)")
    add_caps(budget)
    sources = parser.add_argument_group("sources")
    sources.add_argument(
        "--docs", type=path, action="append", default=[], metavar="PATH", help="a file, folder or collection"
    )
    sources.add_argument("--url", action="append", default=[], metavar="URL", help="a page to read first")
    sources.add_argument("--web", action=BooleanOptionalAction, help="search the web; off by default with --docs")
    sources.add_argument("--search", choices=["tavily", "searxng"])
    sources.add_argument("--allow-domain", action="append", dest="allow_domains", metavar="DOMAIN")
    sources.add_argument("--deny-domain", action="append", dest="deny_domains", metavar="DOMAIN")
    sources.add_argument("--since", metavar="YYYY-MM-DD", help="only pages published from then")
    sources.add_argument("--until", metavar="YYYY-MM-DD", help="only pages published up to then")


def add_report_options(parser: ArgumentParser) -> None:
    parser.add_argument("--words", type=int, metavar="N", help="the most words in the body (3500 at standard depth)")
    parser.add_argument("--language", help="default: the topic's")
    parser.add_argument("--instructions", metavar="TEXT", help="standing instructions for the agents")

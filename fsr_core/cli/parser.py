"""The commands and their options."""

import os
from argparse import ArgumentParser, BooleanOptionalAction
from pathlib import Path
from typing import Any, NoReturn

from fsr_core.cli.lab_parser import add_lab_commands

SPEC = "extractive, anthropic:MODEL, openai:MODEL or compatible:MODEL"


class Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}. See `{self.prog} --help`.\n")


def path(text: str) -> Path:
    return Path(os.path.expanduser(text)).absolute()  # noqa: PTH111 (Path's own raises for an unknown user)


def build_parser() -> ArgumentParser:
    parser = Parser(prog="fsr", description="Deep research in which every claim opens the passage that supports it.")
    parser.add_argument("--port", type=int, help="the dashboard's port")
    parser.set_defaults(handler="services:app")
    commands = parser.add_subparsers(title="commands (with none, the dashboard)", metavar="COMMAND")

    def command(name: str, handler: str, help: str, *, on_workspace: bool = True) -> ArgumentParser:
        added = commands.add_parser(name, help=help, description=f"{help[0].upper()}{help[1:]}.")
        added.set_defaults(handler=handler)
        if on_workspace:
            added.add_argument("workspace", type=path, metavar="DIR", help="the research's folder")
        return added

    command("app", "services:app", "open the dashboard", on_workspace=False).add_argument("--port", type=int)

    run = command("run", "runs:run", "research a topic and write the report", on_workspace=False)
    run.add_argument("topic", metavar="TOPIC")
    run.add_argument("--workspace", type=path, metavar="DIR", help="a new or empty folder; default: under FSR_HOME")
    run.add_argument("--stop-after", choices=["plan", "outline"], help="pause there; `fsr resume` carries on")
    add_run_options(run)
    _add_report_options(run)
    run.add_argument("--audience", help="who will read it")
    run.add_argument(
        "--heading", action="append", dest="headings", metavar="TEXT", help="a section of your own outline"
    )

    resume = command("resume", "runs:resume", "carry on from the files, or go deeper")
    resume.add_argument("--question", action="append", default=[], help="a further question to research")
    add_run_options(resume)

    report = command("report", "runs:report", "write another report from the same knowledge base")
    report.add_argument("name", metavar="NAME", help="its folder under reports/")
    _add_report_options(report)

    refresh = command("refresh", "runs:refresh", "read the sources again and propose a redline")
    refresh.add_argument("--accept", action="store_true", help="accept every redraft")

    collect = command("collect", "collections:collect", "make or extend a collection of documents", on_workspace=False)
    collect.add_argument("workspace", type=path, metavar="DIR", help="the collection's folder")
    collect.add_argument("paths", type=path, nargs="+", metavar="PATH", help="a file or folder")
    collect.add_argument("--name", help="default: the folder's")
    collect.set_defaults(url=[])
    add_model_options(collect)

    search = command("search", "searching:search", "find the passages that bear on a query, with no model")
    search.add_argument("query", metavar="QUERY")
    search.add_argument("--limit", type=int, default=20, metavar="N", help="passages (default 20)")
    search.add_argument("--json", action="store_true", help="a line of id, file, url, title, page and text each")
    search.add_argument("--subject", default="", metavar="NAME", help="only sources about it")
    search.add_argument("--period", default="", help="only sources for it, such as 2023 or 'Q2 2023'")
    search.add_argument("--kind", default="", help="only sources of this kind, such as 'annual report'")
    search.add_argument("--everywhere", action="store_true", help="do not narrow by the query's subject and period")

    ask = command("ask", "answers:ask", "answer a question from the knowledge base alone")
    ask.add_argument("question", metavar="QUESTION")
    ask.add_argument("--keep", action="store_true", help="keep the answer as a note")
    within = ask.add_mutually_exclusive_group()
    within.add_argument("--follow-up", action="store_true", help="follow on in the latest thread")
    within.add_argument("--thread", metavar="ID", help="follow on in that thread")
    ask.add_argument("--add-to", metavar="SECTION", help="have the answer worked into the section with this id")
    ask.add_argument("--report", default="", metavar="NAME", help="with --add-to, a further report")

    threads = command("threads", "answers:threads", "list the threads of questions, or print one")
    threads.add_argument("thread", nargs="?", metavar="ID")

    _add_table_options(command("table", "tables:table", "make or extend an evidence table, and fill it"))

    check = command("check", "checks:check", "check a report's claims, or a file of claims", on_workspace=False)
    subject = check.add_mutually_exclusive_group(required=True)
    subject.add_argument("workspace", type=path, metavar="DIR", nargs="?")
    subject.add_argument("--claims", type=path, metavar="FILE.jsonl", help="rows of id, claim and evidence")
    check.add_argument("--backbone", metavar="SPEC", help="with --claims, a model that reviews what the rules pass")
    check.add_argument("--base-url", metavar="URL")

    strike = command("strike", "checks:strike", "take a source out of a research")
    strike.add_argument("source", metavar="SOURCE", help="its id, such as S12")
    how = strike.add_mutually_exclusive_group()
    how.add_argument("--undo", action="store_true", help="put it back")
    how.add_argument("--purge", action="store_true", help="also delete its archived text, for good")

    replace = command("replace", "runs:replace", "put a corrected file in the place of a source")
    replace.add_argument("source", metavar="SOURCE", help="its id, such as S12")
    replace.add_argument("file", type=path, metavar="FILE")

    command("status", "runs:status", "show where a research stands and what it has cost")

    read = command("read", "files:read", "print the text that would be archived", on_workspace=False)
    read.add_argument("source", metavar="FILE_OR_URL")

    export = command("export", "files:export", "export a report, or the workspace as a zip")
    export.add_argument(
        "-o", "--output", type=path, required=True, metavar="FILE", help="md, pdf, docx, html, xlsx or zip"
    )
    export.add_argument("--report", default="", metavar="NAME", help="a further report, in place of the main one")
    export.add_argument("--table", metavar="NAME", help="an evidence table in place of a report")
    style = export.add_argument_group("house style, for PDF and Word (default: as saved in the dashboard's Settings)")
    style.add_argument("--template", type=path, metavar="FILE.docx", help="gives Word its styles, header, footer, page")
    style.add_argument("--logo", type=path, metavar="FILE", help="a PNG or JPEG picture for the first page")
    style.add_argument("--colour", "--color", metavar="RRGGBB", help="for headings, tables and links")
    style.add_argument("--author", metavar="TEXT")
    style.add_argument("--disclaimer", metavar="TEXT", help="printed at the end")
    style.add_argument("--paper", type=str.lower, choices=("a4", "letter"))
    style.add_argument("--plain", action="store_true", help="leave out the saved house style")

    unpack = command("import", "files:import_zip", "unpack an exported workspace", on_workspace=False)
    unpack.add_argument("zip", type=path, metavar="FILE.zip")
    unpack.add_argument("--workspace", type=path, metavar="DIR", help="default: under FSR_HOME")

    add_lab_commands(
        command("eval", "", "sweeps, public benchmarks and ablations", on_workspace=False), add_run_options
    )
    doctor = command("doctor", "doctor:examine", "try the model, search, fetching and ranking", on_workspace=False)
    doctor.add_argument("--backbone", metavar="SPEC", help="default: the one that a new research would use")
    doctor.add_argument("--base-url", metavar="URL", help="the server of a compatible: model")
    doctor.add_argument("--search", choices=["tavily", "searxng"])
    doctor.add_argument("--url", metavar="URL", help="the page to fetch; default: example.com")
    doctor.add_argument("--web", action=BooleanOptionalAction, default=True, help="--no-web makes no search")
    command("worker", "services:worker", "run queued researches", on_workspace=False)
    return parser


def add_model_options(parser: ArgumentParser) -> None:
    """For a command that has one job for a model."""
    parser.add_argument("--backbone", metavar="SPEC", help=SPEC)
    parser.add_argument("--base-url", metavar="URL", help="the server of a compatible: model")
    parser.add_argument("--workers", type=int, metavar="N", help="sessions at once (default 6)")
    parser.add_argument("--max-cost", type=float, metavar="USD", help="the cap on all spending in DIR (default 10)")
    parser.add_argument("--max-tokens", type=int, metavar="N", help="the cap for a model with no known price")


def add_run_options(parser: ArgumentParser) -> None:
    engines = parser.add_argument_group("engines")
    engines.add_argument("--backbone", metavar="SPEC", help=f"{SPEC}; default: a provider whose key is set")
    engines.add_argument("--builder", metavar="SPEC", help="the backbone that researches")
    engines.add_argument("--writer", metavar="SPEC", help="the backbone that writes")
    engines.add_argument("--helper", metavar="SPEC", help="a small model that condenses pages and reviews claims")
    engines.add_argument("--base-url", metavar="URL", help="the server of a compatible: model")
    engines.add_argument("--window", type=int, metavar="TOKENS", help="the context window; default: found out")
    engines.add_argument("--reasoning", metavar="EFFORT", help="such as low, medium or high; default: the model's own")
    budget = parser.add_argument_group("budget")
    budget.add_argument("--depth", choices=["quick", "standard", "deep"], help="how much is read (default standard)")
    budget.add_argument("--rounds", type=int, metavar="N", help="builder rounds in all (3 at standard depth)")
    budget.add_argument("--workers", type=int, metavar="N", help="sessions at once (default 6)")
    budget.add_argument("--max-cost", type=float, metavar="USD", help="the cap (default 10)")
    budget.add_argument("--max-tokens", type=int, metavar="N", help="the cap for a model with no known price")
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


def _add_table_options(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="the table; with nothing else, its due cells are filled")
    rows = parser.add_mutually_exclusive_group()
    many: dict[str, Any] = {"action": "extend", "nargs": "+", "default": []}
    rows.add_argument("--each-source", action="store_true", help="a row for each source")
    rows.add_argument("--row", metavar="SUBJECT", help='such as "Acme, Q2 2031", or a source\'s id', **many)
    forms = '"Revenue", "Outlook [raised | cut]", "Risk [text]" or "Margin = {Profit} / {Revenue} [percent]"'
    parser.add_argument("--column", metavar="QUESTION", help=f"such as {forms}", **many)
    parser.add_argument("--propose", metavar="SENTENCE", help="have the model add columns for this comparison")
    parser.add_argument("--again", action="store_true", help="try open and doubtful cells again")
    parser.add_argument("--estimate", action="store_true", help="say what filling would take, and fill nothing")
    parser.add_argument("--json", action="store_true", help="print a JSON line for each cell")
    add_model_options(parser)


def _add_report_options(parser: ArgumentParser) -> None:
    parser.add_argument("--words", type=int, metavar="N", help="the most words in the body (3500 at standard depth)")
    parser.add_argument("--language", help="default: the topic's")
    parser.add_argument("--instructions", metavar="TEXT", help="standing instructions for the agents")

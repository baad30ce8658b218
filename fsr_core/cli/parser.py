"""The commands and their options."""

from argparse import SUPPRESS, ArgumentParser, BooleanOptionalAction
from functools import partial
from typing import Any

from fsr_core.cli.lab_parser import add_lab_commands
from fsr_core.cli.shared_options import (
    Parser,
    add_base_url,
    add_command,
    add_model_options,
    add_report_options,
    add_run_options,
    path,
)


def build_parser() -> ArgumentParser:
    parser = Parser(prog="fsr", description="Deep research in which every claim opens the passage that supports it.")
    parser.add_argument("--port", type=int, help="the dashboard's port")
    parser.set_defaults(handler="services:app")
    commands = parser.add_subparsers(title="commands (with none, the dashboard)", metavar="COMMAND")
    command = partial(add_command, commands)
    command("app", "services:app", "open the dashboard", on_workspace=False).add_argument("--port", type=int)

    run = command("run", "runs:run", "research a topic and write the report", on_workspace=False)
    run.add_argument("topic", metavar="TOPIC")
    run.add_argument("--workspace", type=path, metavar="DIR", help="a new or empty folder; default: under FSR_HOME")
    run.add_argument("--stop-after", choices=["plan", "outline"], help="pause there; `fsr resume` carries on")
    add_run_options(run)
    add_report_options(run)
    run.add_argument("--audience", help="who will read it")
    run.add_argument(
        "--heading", action="append", dest="headings", metavar="TEXT", help="a section of your own outline"
    )

    resume = command("resume", "runs:resume", "carry on from the files, or go deeper")
    resume.add_argument("--question", action="append", default=[], help="a further question to research")
    add_run_options(resume)

    report = command("report", "runs:report", "write another report from the same knowledge base")
    report.add_argument("name", metavar="NAME", help="its folder under reports/")
    add_report_options(report)

    refresh = command("refresh", "runs:refresh", "read the sources again and propose a redline")
    refresh.add_argument("--accept", action="store_true", help="accept every redraft")

    collect = command("collect", "runs:collect", "make or extend a collection of documents", on_workspace=False)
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
    add_base_url(check)

    strike = command("strike", "sources:strike", "take a source out of a research")
    strike.add_argument("source", metavar="SOURCE", help="its id, such as S12")
    how = strike.add_mutually_exclusive_group()
    how.add_argument("--undo", action="store_true", help="put it back")
    how.add_argument("--purge", action="store_true", help="also delete its archived text, for good")

    replace = command("replace", "sources:replace", "put a corrected file in the place of a source")
    replace.add_argument("source", metavar="SOURCE", help="its id, such as S12")
    replace.add_argument("file", type=path, metavar="FILE")

    command("status", "status:show", "show where a research stands and what it has cost")

    read = command("read", "reading:read", "print the text that would be archived", on_workspace=False)
    read.add_argument("source", metavar="FILE_OR_URL")

    export = command("export", "exports:export", "export a report, or the workspace as a zip")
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

    unpack = command("import", "exports:import_zip", "unpack an exported workspace", on_workspace=False)
    unpack.add_argument("zip", type=path, metavar="FILE.zip")
    unpack.add_argument("--workspace", type=path, metavar="DIR", help="default: under FSR_HOME")

    add_lab_commands(command("eval", "", "sweeps, public benchmarks and ablations", on_workspace=False))
    doctor = command("doctor", "doctor:examine", "try the model, search, fetching and ranking", on_workspace=False)
    doctor.add_argument("--backbone", metavar="SPEC", help="default: the one that a new research would use")
    add_base_url(doctor)
    doctor.add_argument("--search", choices=["tavily", "searxng"])
    doctor.add_argument("--url", metavar="URL", help="the page to fetch; default: example.com")
    doctor.add_argument("--web", action=BooleanOptionalAction, default=True, help="--no-web makes no search")
    worker = command("worker", "services:worker", "run queued researches", on_workspace=False)
    worker.add_argument("--beside", default="", help=SUPPRESS)  # the dashboard that has started it
    return parser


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

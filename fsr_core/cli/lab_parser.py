"""The options of `fsr eval`."""

from argparse import ArgumentTypeError

from fsr_core.cli.shared_options import Parser, add_base_url, add_caps, add_command, add_run_options, path

ABLATIONS = ("flat-note", "one-agent", "one-shot", "sequential")


def add_lab_commands(parser: Parser) -> None:
    commands = parser.add_subparsers(metavar="COMMAND", required=True)

    def command(name: str, help: str) -> Parser:
        return add_command(commands, name, f"lab:{name}", help, on_workspace=False)

    sweep = command("sweep", "measure quality, sources, citations and cost against builder rounds")
    sweep.add_argument("--at", metavar="N,N,...", help="the round counts (default: 1,2,3,5, or each up to --rounds)")
    ablate = command("ablate", "compare the full method with the paper's ablations")
    ablate.add_argument("--arm", action="append", default=[], choices=ABLATIONS, help="repeatable; default: all")
    for added in (sweep, ablate):
        subject = added.add_mutually_exclusive_group(required=True)
        subject.add_argument("question", metavar="QUESTION", nargs="?")
        subject.add_argument("--tasks", type=path, metavar="FILE", help="questions, with gold facts if there are any")
    bench = command("bench", "answer a public benchmark's tasks, and score the answers")
    bench.add_argument("benchmark", choices=["drb", "deepconsult", "browsecomp"], help="drb is DeepResearch Bench")
    bench.add_argument("tasks", type=path, metavar="FILE", help="its tasks: .jsonl, .csv or .txt, gzipped or not")
    for added in (sweep, ablate, bench):
        added.add_argument("--references", type=path, metavar="FILE", help="the reports to compare ours with")
        added.add_argument("--criteria", type=path, metavar="FILE", help="DeepResearch Bench's criteria, for RACE")
        added.add_argument("--id", action="append", default=[], dest="ids", metavar="ID", help="only this task")
        added.add_argument("--limit", type=_positive, metavar="N", help="only the first N tasks")
        added.add_argument("--words", type=int, metavar="N", help="the most words in a report (default 3500)")
        add_run_options(added)

    compare = command("compare", "score two researches' reports side by side")
    compare.add_argument("researches", type=path, nargs=2, metavar="DIR")
    compare.add_argument("--tasks", type=path, metavar="FILE", help="a file with gold facts for the first one's topic")
    resume = command("resume", "carry on with an experiment, under a new cap or judge if you name one")
    for added in (sweep, ablate, bench, compare):
        added.add_argument("--out", type=path, metavar="DIR", help="a new or empty folder; default: under FSR_HOME")
    for added in (sweep, ablate, bench, compare, resume):
        added.add_argument("--judge", metavar="SPEC", help="the model that scores; with none, nothing is judged")
    for added in (compare, resume):
        add_base_url(added)
        add_caps(added)
    for added in (resume, command("show", "print an experiment's results, or a research's yield by round")):
        added.add_argument("folder", type=path, metavar="DIR")


def _positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise ArgumentTypeError("give a whole number above zero")
    return int(text)

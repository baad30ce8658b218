"""The commands that keep running."""

from argparse import Namespace


def app(arguments: Namespace) -> None:
    from fsr_core.jobs.dashboard import serve

    serve(arguments.port)


def worker(arguments: Namespace) -> None:
    from fsr_core.jobs.queue import work

    work(arguments.beside)

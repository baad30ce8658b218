"""Workers, a PostgreSQL cluster, and researches that a test can hold in the middle of their run."""

import os
import subprocess
import sys
import tempfile
import threading
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from fsr_core.research.runs.status import status
from fsr_core.settings import Settings
from fsr_core.workspace import catalog
from fsr_core.workspace.workspace import Workspace
from tests.support.dashboard import free_port
from tests.support.model_server import ModelServer
from tests.support.scripted import PAGES, TOPIC, Scripted
from tests.support.site import Site

POSTGRES = max(Path("/usr/lib/postgresql").glob("*/bin"), default=None)


def listed(topic=TOPIC, *, files=None, settings=None, **fields):
    """The entry of a research that has not run."""
    workspace = Workspace.create(catalog.new_folder(topic), topic, settings)
    for name, text in (files or {}).items():
        workspace.files.save(name, text, replaces=None)
    return catalog.register(workspace, **fields)


def scripted_research(**fields):
    return listed(settings=Settings(builder="compatible:scripted", writer="compatible:scripted", rounds=1), **fields)


def state(entry):
    return status(Workspace(entry.folder)).state


def marks(entry):
    return [mark.state for mark in Workspace(entry.folder).runs.read()]


@dataclass
class Held:
    model: ModelServer
    environment: dict
    release: object


@contextmanager
def held_services():
    """A web, and a scripted model that answers nothing until `release()`."""
    released, script = threading.Event(), Scripted()

    def answer(conversation):
        released.wait()
        return script(conversation)

    with Site(PAGES) as site, ModelServer(answer) as model:
        try:
            yield Held(model, model.environment() | site.environment(), released.set)
        finally:
            released.set()


@contextmanager
def worker(environment, log):
    with log.open("ab") as file:
        command = [sys.executable, "-m", "fsr_core", "worker"]
        process = subprocess.Popen(command, env=environment, stdout=file, stderr=file)
    try:
        yield process
    finally:
        process.kill()
        process.wait()


@contextmanager
def postgres():
    """The URL of a new cluster on loopback."""
    user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL will not run as root
    with tempfile.TemporaryDirectory() as folder:
        if user:
            import pwd

            os.chown(folder, pwd.getpwnam(user).pw_uid, -1)

        def run(program, *arguments):
            command = [POSTGRES / program, "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        port = free_port()
        run("initdb", "--username=fsr", "--auth=trust", "--no-sync", "--encoding=UTF8", "--locale=C")
        run("pg_ctl", "start", "-l", f"{folder}/log", "-o", f"-h 127.0.0.1 -p {port} -k {folder} -F")
        try:
            yield f"postgresql://fsr@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "stop", "--mode=immediate")

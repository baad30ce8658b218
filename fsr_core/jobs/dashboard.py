"""Starting the dashboard from any folder, and the checks that come before it listens."""

import os
import runpy
import subprocess
import sys
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from ipaddress import ip_address
from pathlib import Path

from fsr_core.accounts import user_settings
from fsr_core.accounts.login import Login
from fsr_core.backbones.background import start
from fsr_core.errors import FsrError
from fsr_core.jobs import queue

FIRST_PAGE_SECONDS = 3
RETRY_SECONDS = 15
RESTART_SECONDS = 2
GOODBYE_SECONDS = 5

page_drawn = threading.Event()
_opens_browser = False


def serve(port: int | None = None) -> None:
    """`streamlit run app.py`, in this process, so that a signal to `fsr` reaches the server."""
    global _opens_browser
    if port is not None and not 0 <= port < 65536:
        raise FsrError(f"{port} is not a port: use a number up to 65535.")
    root = Path(__file__).parents[2]
    installed = root / "fsr_dashboard"
    _opens_browser = sys.platform in ("win32", "darwin") or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))
    sys.argv = ["streamlit", "run", str((installed if installed.is_dir() else root) / "app.py")]
    sys.argv += [] if port is None else [f"--server.port={port}"]
    runpy.run_module("streamlit", run_name="__main__")


def checked_login(address: str | None) -> Login | None:
    """The login, if there is one. Raises FsrError for any setting with which the server must not start."""
    user_settings.highest_cap()
    queue.most_runs()
    login = Login.from_environment()
    if not login and not is_loopback(address or ""):
        raise FsrError(f"The dashboard will not serve {address or 'every address'} without login: see FSR_OIDC_ISSUER.")
    return login


@contextmanager
def serving(url: str) -> Iterator[None]:
    """The server's life: it says where it is, and keeps a worker, which begins with the jobs left unfinished."""
    closing, workers = threading.Event(), list[subprocess.Popen[bytes]]()

    def take_jobs() -> None:
        # Loading the queue costs a second of CPU, for which the first page should not compete.
        page_drawn.wait(FIRST_PAGE_SECONDS)
        while not closing.is_set():
            if fault := (opening := queue.launch()).exception():
                print(fault, file=sys.stderr, flush=True)
                closing.wait(RETRY_SECONDS)
            elif queue.most_runs():
                workers[:] = [_start_worker(opening.result().id)]
                workers[0].wait()
                closing.wait(RESTART_SECONDS)
            else:
                return

    print(f"FS-Researcher is at {url} (Ctrl-C stops it)", flush=True)
    start(take_jobs)
    if _opens_browser:
        start(lambda: webbrowser.open(url))
    try:
        yield
    finally:
        closing.set()
        queue.shutdown()
        for worker in workers:
            # It has seen the queue close. Waiting puts its last words before the shell's prompt.
            with suppress(subprocess.TimeoutExpired):
                worker.wait(GOODBYE_SECONDS)
        # Pages start work too, such as experiments, and an orderly exit would wait for its threads.
        os._exit(0)


def _start_worker(dashboard: str) -> "subprocess.Popen[bytes]":
    """A process apart, so that busy runs cannot hold up the pages. It imports what this one does, and ends with it."""
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "fsr_core", "worker", "--beside", dashboard],
        env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
        stdin=subprocess.DEVNULL,
        creationflags=getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0),
    )


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False

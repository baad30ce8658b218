"""A real dashboard process on loopback, and a browser that may not leave loopback."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import psutil

ROOT = Path(__file__).parents[2]
FROM_THE_CHECKOUT = (sys.executable, "-m", "streamlit", "run", str(ROOT / "app.py"), "--server.port")
NOWHERE = "http://127.0.0.1:9"
CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    # No name resolves and no other address connects. Routing every request through Playwright would do the same,
    # but it turns the browser's cache off, which makes each page load several times slower.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
    "--no-proxy-server",
]


def free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still not true after {seconds} s"
        time.sleep(0.05)
    return value


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def environment(folder, **variables):
    """For a process with its data in `folder`, no keys, no screen and no hosted service."""
    dropped = ("ANTHROPIC_", "OPENAI_", "TAVILY_", "SEARXNG_", "FSR_", "STREAMLIT_", "DISPLAY", "WAYLAND_DISPLAY")
    return {
        **{name: value for name, value in os.environ.items() if not name.startswith(dropped)},
        **{f"{service}_BASE_URL": NOWHERE for service in ("ANTHROPIC", "OPENAI", "TAVILY")},
        "FSR_HOME": str(folder / "home"),
        "FSR_CACHE": str(folder / "cache"),
        "FSR_EMBEDDINGS": "off",
        "PYTHONPATH": str(ROOT),
        **variables,
    }


class Dashboard:
    """`with Dashboard(folder, FSR_MAX_RUNS="1") as dashboard:`. It can be stopped and started again on its port."""

    def __init__(self, folder, *, port=None, command=FROM_THE_CHECKOUT, **variables):
        self.folder = Path(folder)
        self.home, self.cache, self.log = self.folder / "home", self.folder / "cache", self.folder / "server.log"
        self.port = port or free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.environment = environment(self.folder, **variables)
        self.command, self.process = [*command, str(self.port)], None

    def link(self, page="", **query):
        """`link("report", research=entry.id)`"""
        return f"{self.url}/{page}" + (f"?{urlencode(query)}" if query else "")

    def start(self):
        self.folder.mkdir(parents=True, exist_ok=True)
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(self.command, cwd=self.folder, env=self.environment, stdout=log, stderr=log)
        wait_until(self._listens)
        return self

    def stop(self):
        """As a crash would. Its worker has to notice, and end by itself."""
        workers = self.workers()
        self.process.kill()
        self.process.wait()
        wait_until(lambda: not any(map(is_alive, workers)))

    def workers(self):
        return psutil.Process(self.process.pid).children() if self.process.poll() is None else []

    def get(self, path, **headers):
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=30)) as connection:
            connection.request("GET", path, headers=headers)
            return connection.getresponse()

    def _listens(self):
        assert self.process.poll() is None, self.log.read_text(encoding="utf-8")
        with suppress(OSError):
            return self.get("/_stcore/health").status == 200
        return False

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome", "chrome"))), None)
    assert path, "Browser tests need Chromium on PATH (on Debian: apt-get install chromium)."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=CHROMIUM_FLAGS)


def watch_requests(context):
    """A list that collects each address outside loopback that the context's pages ask for."""
    outside = []

    def note(request):
        parts = urlsplit(request.url)
        if parts.scheme not in ("data", "blob", "about") and parts.hostname not in ("127.0.0.1", "localhost"):
            outside.append(request.url)

    context.on("request", note)
    return outside


def settle(page):
    """Wait until the page's script has run to its end."""
    page.wait_for_selector('[data-testid="stApp"][data-test-script-state="notRunning"]', state="attached")

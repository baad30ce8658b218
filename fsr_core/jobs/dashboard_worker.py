"""The dashboard's own worker. It is a process apart, so that busy runs cannot hold up the pages, and ends with them."""

import os
import subprocess
import sys

from fsr_core.errors import FsrError
from fsr_core.jobs import queue

NICENESS = 5


def start(dashboard: str) -> "subprocess.Popen[bytes]":
    """`dashboard` is this process's id in the queue. The child imports what this process does, wherever it starts."""
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, dashboard],
        env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
        stdin=subprocess.DEVNULL,
        creationflags=getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0),
    )


if __name__ == "__main__":
    if sys.platform != "win32":
        os.nice(NICENESS)
    try:
        queue.work(beside=sys.argv[1])
    except FsrError as error:
        sys.exit(str(error))

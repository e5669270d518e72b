"""A process that loads the libraries once, and forks a copy of itself for each local job.

Most steps take less time than importing scikit-learn does. scripts/launch.py is the other end.
"""

import atexit
import gc
import importlib
import os
import runpy
import select
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from corpusmill.process import collect_rarely

_ADDRESS = "CORPUSMILL_WARM"
ONE_THREAD = {
    f"{pool}_THREADS": "1"
    for pool in ("OMP_NUM", "OPENBLAS_NUM", "GOTO_NUM", "MKL_NUM", "NUMEXPR_NUM", "ARROW_IO")
}
# A job is short, so it keeps the memory that it frees, in one pool. Asking the system for fresh
# pages again and again would take a tenth of its time.
THRIFTY_MEMORY = {
    "ARROW_DEFAULT_MEMORY_POOL": "system",
    "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1",
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TOP_PAD_": str(16 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(256 << 20),
}
# What only some steps need, in the order that they need it.
_LATER_MODULES = (
    "ftfy",
    "sklearn.svm",
    "sklearn.ensemble",
    "sklearn.cluster",
    "multiprocessing.connection",
    "corpusmill.models.refitting",
    "corpusmill.models.saved.file",
    "corpusmill.workflow.lookup",
    "corpusmill.workflow.finished",
    "corpusmill.workflow.startup",
    "corpusmill.audit.registry",
    "corpusmill.report.page",
    "matplotlib.backends.backend_svg",
    "corpusmill.corpus.xml",
)


@cache
def start() -> None:
    """Start it for this run, unless that is done. Forking after imports is safe only on Linux."""
    withdraw()
    if sys.platform != "linux":
        return
    with suppress(OSError), socket.socket(socket.AF_UNIX) as listener:
        folder = tempfile.mkdtemp(prefix="corpusmill-")  # which only this user can enter
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
        listener.bind(f"{folder}/warm")
        listener.listen(socket.SOMAXCONN)
        server = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, str(listener.fileno())],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            pass_fds=[listener.fileno()],
            env=THRIFTY_MEMORY | os.environ | ONE_THREAD,
        )
        atexit.register(server.communicate)
        os.environ[_ADDRESS] = f"{folder}/warm"


def withdraw() -> None:
    """Have every job start afresh, as a job on a cluster must."""
    os.environ.pop(_ADDRESS, None)


def end_with(descriptor: int, folder: Path | None = None) -> None:
    """End this process as soon as whoever holds the other end has gone, however they went."""

    def watch() -> None:
        with suppress(OSError):
            os.read(descriptor, 1)
        if folder:
            shutil.rmtree(folder, ignore_errors=True)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _serve(listener: socket.socket) -> None:
    end_with(sys.stdin.fileno(), Path(listener.getsockname()).parent)
    gc.disable()  # it makes no garbage itself, and a job must not walk through its libraries
    shared = importlib.import_module("corpusmill.workflow.cache")
    importlib.import_module("corpusmill.workflow.extracting")
    importlib.import_module("corpusmill.workflow.script")
    importlib.import_module("corpusmill.io.tables")
    importlib.import_module("corpusmill.features.extraction").rehearse()
    shared.rehearse_extraction()
    later: list[Callable[[], object]] = [
        partial(importlib.import_module, name) for name in _LATER_MODULES
    ]
    later.insert(2, shared.rehearse_fitting)
    while True:
        while later and not select.select([listener], [], [], 0)[0]:  # while no job is waiting
            later.pop(0)()
        connection, _ = listener.accept()
        size, (study, *outputs), *_ = socket.recv_fds(connection, 8, 3)
        message = connection.recv(int.from_bytes(size), socket.MSG_WAITALL)
        arguments = list(map(os.fsdecode, message.split(b"\0")))
        gc.freeze()
        if os.fork() == 0:
            listener.close()
            _run(connection, arguments, study, outputs)
        for descriptor in (connection.detach(), study, *outputs):
            os.close(descriptor)
        with suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass


def _run(connection: socket.socket, arguments: list[str], study: int, outputs: list[int]) -> None:
    status = 1
    try:
        connection.send(os.getpid().to_bytes(4))
        end_with(connection.fileno())
        collect_rarely()
        gc.enable()
        os.fchdir(study)
        for number, output in enumerate(outputs, start=1):
            os.dup2(output, number)
        sys.argv = arguments
        runpy.run_path(arguments[0], run_name="__main__")
        status = 0
    except SystemExit as leaving:
        status = leaving.code if isinstance(leaving.code, int) else 1
    except BaseException:
        traceback.print_exc()
    finally:
        with suppress(OSError):
            sys.stdout.flush()
            sys.stderr.flush()
        with suppress(OSError):
            connection.send(bytes([status]))
        os._exit(status)


if __name__ == "__main__":
    _serve(socket.socket(fileno=int(sys.argv[1])))

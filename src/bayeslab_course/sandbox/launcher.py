"""Starts kernel processes: forked from a warm parent on Linux, from nothing elsewhere."""

import atexit
import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from bayeslab_course.sandbox.policy import SandboxSpec

CAN_FORK = sys.platform == "linux"
# Everything else in the grader's environment might be a secret.
KEPT_VARIABLES = (
    "APPDATA HOME LD_LIBRARY_PATH LOCALAPPDATA MPLCONFIGDIR OPENBLAS_CORETYPE OPENBLAS_L2_SIZE "
    "PATH PYTHONPATH PYTHONUSERBASE SYSTEMROOT USERPROFILE"
)
SET_VARIABLES = {
    "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    "NBGRADER_EXECUTION": "autograde",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "MALLOC_ARENA_MAX": "1",
    **dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1"),
}


class GraderFault(Exception):
    """A failure that is not the student's doing."""


class Launcher:
    def __init__(self, spec: SandboxSpec) -> None:
        self._spec = spec
        self._lock = threading.Lock()
        self._open()

    def start(self, **request: Any) -> tuple[psutil.Process, Path]:
        """Return a new kernel process and its scratch folder."""
        with self._lock:
            try:
                if self._parent and self._parent.poll() is not None:
                    self.close()
                    self._open()
                folder = Path(tempfile.mkdtemp(dir=self._scratch))
                process = self._parent or self._python("app")
                request.update(folder=str(folder), grader=os.getpid())
                print(json.dumps(request), file=process.stdin, flush=True)
                pid = int(process.stdout.readline()) if process.stdout else process.pid
                return psutil.Process(pid), folder
            except (OSError, ValueError, psutil.Error) as error:
                raise GraderFault(
                    f"no kernel could be started: {self.last_words() or error}"
                ) from None

    def last_words(self) -> str:
        """The last line that the parent, or a kernel that was starting, wrote."""
        self._log.seek(0)
        return self._log.read().decode("utf-8", "replace").strip().rpartition("\n")[2]

    def close(self) -> None:
        if self._parent:
            self._parent.kill()  # its kernels die with it
            with suppress(OSError):
                self._parent.communicate()
        self._log.close()
        shutil.rmtree(self._scratch, ignore_errors=True)

    def _open(self) -> None:
        # A socket's whole path must fit in about 100 characters.
        roomy = not CAN_FORK or len(tempfile.gettempdir()) < 60
        self._scratch = Path(tempfile.mkdtemp(prefix="bayeslab-", dir=None if roomy else "/tmp"))
        self._log = tempfile.TemporaryFile("a+b")  # noqa: SIM115
        spec = self._spec
        arguments = (spec.course, str(spec.isolated), *spec.imports)
        self._parent = self._python("parent", *arguments) if CAN_FORK else None

    def _python(self, module: str, *arguments: str) -> "subprocess.Popen[str]":
        kept = {name: os.environ[name] for name in KEPT_VARIABLES.split() if name in os.environ}
        return subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.{module}", *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE if CAN_FORK else subprocess.DEVNULL,
            stderr=self._log if CAN_FORK else subprocess.DEVNULL,
            cwd=self._scratch,
            env=kept | SET_VARIABLES,
            encoding="utf-8",
            start_new_session=True,
        )


_launchers: dict[tuple[int, SandboxSpec], Launcher] = {}
_launchers_lock = threading.Lock()


def launcher_for(spec: SandboxSpec) -> Launcher:
    """This process's launcher. The first call starts the warm parent, without waiting for it."""
    key = os.getpid(), spec
    with _launchers_lock:
        if key not in _launchers:
            _launchers[key] = Launcher(spec)
        return _launchers[key]


@atexit.register
def close_launchers() -> None:
    """Free the warm parents' memory."""
    for key in [key for key in _launchers if key[0] == os.getpid()]:
        _launchers.pop(key).close()

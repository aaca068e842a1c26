"""The kernel itself: ipykernel, with bounded output. Run as a module where there is no fork."""

import json
import os
import sys
import tempfile
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

import psutil
from ipykernel.iostream import OutStream
from ipykernel.kernelapp import IPKernelApp
from jupyter_client.session import Session
from traitlets.config import Config

from bayeslab_course.common.files import write_atomically
from bayeslab_course.sandbox.policy import MESSAGE_BYTES, PRINTED_CHARACTERS

CUT = "\n[The rest of this output was cut.]\n"


class BoundedStream(OutStream):
    left = PRINTED_CHARACTERS

    def write(self, string: str) -> int:
        if self.left > 0:
            super().write(string if len(string) < self.left else string[: self.left] + CUT)
            self.left -= len(string)
        return len(string)


class BoundedSession(Session):
    def serialize(self, msg: dict[str, Any], ident: Any = None) -> list[bytes]:
        parts = super().serialize(msg, ident)
        if len(parts[-1]) <= MESSAGE_BYTES:
            return parts
        content = {k: v for k, v in msg["content"].items() if k in ("status", "ename")}
        content.update(evalue=CUT, traceback=[CUT], data={"text/plain": CUT}, metadata={})
        return super().serialize({**msg, "content": content}, ident)


class GradingApp(IPKernelApp):
    def init_heartbeat(self) -> None:
        """The grader watches the process itself."""

    def init_path(self) -> None:
        """Files that a student's code writes must not shadow what the tests import."""
        sys.path.append("")


def serve(folder: Path, key: str, seal: Callable[[], None] = lambda: None) -> None:
    """Open the sockets, call `seal`, announce them in `ready.json`, and serve until killed."""
    os.chdir(folder)
    os.environ.update(dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR", "IPYTHONDIR"], str(folder)))
    tempfile.tempdir = str(folder)
    config = Config()
    config.HistoryManager.enabled = False
    config.InteractiveShell.xmode = "Plain"
    config.InteractiveShell.cache_size = 0
    local = {"transport": "ipc", "ip": "socket"} if sys.platform == "linux" else {}
    app = GradingApp.instance(
        config=config,
        connection_file=str(folder / "connection.json"),
        session=BoundedSession(key=key.encode()),
        outstream_class=f"{BoundedStream.__module__}.BoundedStream",
        capture_fd_output=False,
        **local,
    )
    app.initialize([])
    streams = sys.stdout, sys.stderr

    def refill(_: object) -> None:
        for stream in streams:
            stream.left = PRINTED_CHARACTERS  # type: ignore[union-attr]

    assert app.shell is not None
    app.shell.events.register("pre_run_cell", refill)
    # IPython's exit() would stop the kernel later, during some other cell.
    app.shell.user_ns.update(exit=sys.exit, quit=sys.exit)
    seal()
    prefix = f"ipc://{folder / 'socket'}-" if local else f"tcp://{app.ip}:"
    addresses = [f"{prefix}{port}" for port in (app.shell_port, app.iopub_port)]
    write_atomically(folder / "ready.json", json.dumps([os.getpid(), *addresses]))
    app.start()


def _exit_with(grader: psutil.Process) -> None:
    grader.wait()
    os._exit(1)


if __name__ == "__main__":
    request = json.loads(sys.stdin.readline())
    threading.Thread(
        target=_exit_with, args=[psutil.Process(request["grader"])], daemon=True
    ).start()
    serve(Path(request["folder"]), request["key"])

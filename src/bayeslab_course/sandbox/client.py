"""Talks to one kernel: sends a cell, and collects a bounded amount of output."""

import json
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import psutil
import zmq
from jupyter_client.session import Session

from bayeslab_course.sandbox.launcher import GraderFault, launcher_for
from bayeslab_course.sandbox.policy import MESSAGE_BYTES, Limits, SandboxSpec
from bayeslab_course.sandbox.watch import Died, Stopped, Watch

LOOK_EVERY = 0.1  # seconds
START_SECONDS = 120
OUTPUTS_KEPT = 50  # for each cell
BYTES_KEPT = 10_000_000  # for each kernel
OUTPUT_KINDS = ("stream", "display_data", "execute_result")


@dataclass
class Reply:
    outputs: list[dict[str, Any]] = field(default_factory=list)
    error: dict[str, Any] | None = None


class Kernel:
    def __init__(self, spec: SandboxSpec, limits: Limits, cells: int) -> None:
        launcher, key = launcher_for(spec), secrets.token_hex()
        self._limits, self._room = limits, BYTES_KEPT
        self._isolated = spec.isolated  # then it can have no children
        self._session = Session(key=key.encode())
        self._poller = zmq.Poller()
        self._process, self.folder = launcher.start(
            key=key,
            megabytes=limits.megabytes,
            total_seconds=int(START_SECONDS + 2 * cells * limits.seconds),
        )
        try:
            self._connect()
        except (Stopped, GraderFault) as fault:
            self.close()
            raise GraderFault(
                f"the kernel did not start: {launcher.last_words() or fault}"
            ) from None

    def run(self, code: str, seconds: float | None = None) -> Reply:
        """Run a cell. If this raises Stopped, the kernel is of no more use."""
        watch = self._watch(seconds or self._limits.seconds)
        content = {"code": code, "silent": False, "allow_stdin": False, "stop_on_error": False}
        sent = self._send("execute_request", content)
        reply, awaited = Reply(), {"execute_reply", "idle"}
        for message, size in self._messages(watch):
            if message["parent_header"].get("msg_id") != sent:
                continue
            kind, content = message["msg_type"], message["content"]
            awaited -= {kind, content.get("execution_state")}
            if kind == "execute_reply" and content.get("status") != "ok":
                reply.error = content
            # Small outputs always fit, since a test's receipt is one.
            fits = size < max(self._room, 2000) and len(reply.outputs) < OUTPUTS_KEPT
            if kind in OUTPUT_KINDS and fits:
                self._room -= size
                reply.outputs.append({**content, "output_type": kind})
            if not awaited:
                break
        watch.look()
        return reply

    def close(self) -> None:
        for socket, _ in self._poller.sockets:
            socket.close(linger=0)
        with suppress(psutil.Error):
            for child in [] if self._isolated else self._process.children(recursive=True):
                child.kill()
        with suppress(psutil.Error):
            self._process.kill()
            self._process.wait(5)
        shutil.rmtree(self.folder, ignore_errors=True)

    def _send(self, kind: str, content: dict[str, Any]) -> str:
        message = self._session.msg(kind, content)
        try:
            self._session.send(self._shell, message)
        except zmq.ZMQError:
            raise Died from None
        return message["msg_id"]

    def _watch(self, seconds: float) -> Watch:
        return Watch(self._process, self.folder, replace(self._limits, seconds=seconds))

    def _connect(self) -> None:
        watch, ready = self._watch(START_SECONDS), self.folder / "ready.json"
        while not ready.exists():
            for _ in range(20):
                time.sleep(0 if ready.exists() else LOOK_EVERY / 20)
            watch.look()
        pid, shell, iopub = json.loads(ready.read_text(encoding="utf-8"))
        with suppress(psutil.Error):
            self._process = psutil.Process(pid)  # on Windows, what was started is only a wrapper
        self._shell, listener = self._socket(zmq.DEALER, shell), self._socket(zmq.SUB, iopub)
        listener.subscribe(b"")
        # Output that is sent before the subscription takes hold would be lost.
        while not listener.poll(20):
            self._send("kernel_info_request", {})
            watch.look()

    def _socket(self, kind: int, address: str) -> zmq.Socket:
        socket: zmq.Socket = zmq.Context.instance().socket(kind)
        socket.maxmsgsize, socket.rcvhwm = 2 * MESSAGE_BYTES, 100
        socket.reconnect_ivl, socket.sndtimeo = -1, 0
        socket.connect(address)
        self._poller.register(socket, zmq.POLLIN)
        return socket

    def _messages(self, watch: Watch) -> Iterator[tuple[dict[str, Any], int]]:
        looked = time.monotonic()
        while True:
            for socket, _ in self._poller.poll(int(LOOK_EVERY * 1000)):
                frames = socket.recv_multipart()
                try:
                    parts = self._session.feed_identities(frames)[1]
                    message = self._session.deserialize(parts)
                except (ValueError, TypeError, KeyError):
                    continue  # only a signed, well-formed message counts
                yield message, sum(map(len, frames))
            if time.monotonic() - looked >= LOOK_EVERY:
                watch.look()
                looked = time.monotonic()

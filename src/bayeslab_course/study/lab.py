"""A JupyterLab that is set up for a learner."""

import json
import os
import secrets
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from bayeslab_course.common.console import say
from bayeslab_course.common.errors import CourseError
from bayeslab_course.common.files import write_atomically
from bayeslab_course.course import Course

NBGRADER_PANELS = [
    f"nbgrader.server_extensions.{name}"
    for name in ("assignment_list", "course_list", "formgrader", "validate_assignment")
]


def open_lab(course: Course, page: Path, port: int, browser: bool) -> int:
    work, token, port = course.root / "work", secrets.token_hex(24), _free_port(port)
    path = f"/lab/tree/{page.relative_to(work).as_posix()}"
    settings = {
        "jupyter_server_config.json": {
            "IdentityProvider": {"token": token},
            "FileContentsManager": {
                "pre_save_hook": "bayeslab_course.study.hooks.before_save",
                "post_save_hook": "bayeslab_course.study.hooks.after_save",
            },
            "MappingKernelManager": {"transport_encryption": "auto"},
        },
        "jupyter_server_config.d/nbgrader.json": {
            "ServerApp": {"jpserver_extensions": dict.fromkeys(NBGRADER_PANELS, False)}
        },
        "labconfig/default_setting_overrides.json": {
            "@jupyterlab/docmanager-extension:plugin": {
                "defaultViewers": {"markdown": "Markdown Preview"}
            }
        },
        "labconfig/page_config.json": {
            "disabledExtensions": {
                "@jupyter/nbgrader": True,
                "@jupyterlab/apputils-extension:announcements": True,
            }
        },
    }
    options = {
        "ServerApp.ip": "127.0.0.1",
        "ServerApp.port": port,
        "ServerApp.port_retries": 0,
        "ServerApp.root_dir": work,
        "ServerApp.allow_root": True,  # containers often have no other user
        "ServerApp.answer_yes": True,
        "ServerApp.log_level": "ERROR",
        "LabApp.log_level": "ERROR",
        "LabApp.default_url": path,
        "LabApp.open_browser": browser,
    }
    # A private folder, since other users can read a command line.
    with TemporaryDirectory() as folder:
        for name, content in settings.items():
            write_atomically(Path(folder, name), json.dumps(content))
        say(f"JupyterLab is starting at http://127.0.0.1:{port}{path}?token={token}")
        say("Press Ctrl+C here to stop it.")
        lab = subprocess.Popen(
            [sys.executable, "-m", "jupyterlab", *(f"--{k}={v}" for k, v in options.items())],
            env={
                **os.environ,
                "JUPYTER_CONFIG_PATH": folder,
                "PYTHONSTARTUP": str(Path(__file__).with_name("new_kernel.py")),
            },
            cwd=work,
        )
        signal.signal(signal.SIGTERM, lambda *_: lab.terminate())
        try:
            return lab.wait()
        except KeyboardInterrupt:
            with suppress(subprocess.TimeoutExpired):
                return lab.wait(3)  # Ctrl+C in a terminal has reached it too
            lab.terminate()
            return lab.wait()


def _free_port(first: int) -> int:
    for port in range(first, min(first + 50, 65536)):
        with suppress(OSError), socket.create_server(("127.0.0.1", port)) as probe:
            return int(probe.getsockname()[1])
    raise CourseError(f"No port from {first} on is free. Choose another with --port.")

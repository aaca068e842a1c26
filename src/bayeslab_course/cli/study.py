"""`bayeslab study`: working copies in `work/`, and a JupyterLab that is set up for a learner."""

import json
import os
import secrets
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from bayeslab.locations import CHECKS_FILE, QUIZ_FILE
from bayeslab_course.common.console import say
from bayeslab_course.common.errors import CourseError
from bayeslab_course.common.files import write_atomically
from bayeslab_course.course import Course
from bayeslab_course.course.lesson import Lesson

NBGRADER_PANELS = [
    f"nbgrader.server_extensions.{name}"
    for name in ("assignment_list", "course_list", "formgrader", "validate_assignment")
]
START_PAGE = """\
# bayeslab

From Bayes' theorem to naive Bayes and k-nearest neighbours. Take the lessons in order.

{lessons}

**In a lesson,** run each cell with Shift+Enter. Where you see `# TODO`, write your code, run it, and
run the check below it. The check says *not attempted*, *wrong* or *right*, and holds the hints.

**To get your points,** save, open a terminal (File > New > Terminal) and type:

| Command | What it does |
|---|---|
| `bayeslab check` | Grades your work with the hidden tests, and says what each miss was |
| `bayeslab check --answer NAME` | Shows the model answer to an exercise or written question |
| `bayeslab study 03 --fresh --no-lab` | Starts lesson 03 afresh, and keeps your old copy; close its tab first |
"""


def prepare_work(course: Course) -> Path:
    """Copy what is not in `work/` yet. Return the start page."""
    links = []
    for lesson in course.lessons():
        release, copy = course.release(lesson), course.work(lesson)
        if release.is_file():
            for path in release.parent.glob("[!.]*"):
                if path.is_file() and (
                    path.name in (CHECKS_FILE, QUIZ_FILE) or not (copy.parent / path.name).exists()
                ):
                    write_atomically(copy.parent / path.name, path.read_bytes())
            links.append(f"- [{Lesson.read(release).title}]({lesson}/{copy.name})")
    if not links:
        raise CourseError("release/ holds no lesson. Run `bayeslab release` first.")
    start = course.root / "work" / "start.md"
    if not start.exists():
        write_atomically(start, START_PAGE.format(lessons="\n".join(links)))
    return start


def set_aside(course: Course, lesson: str) -> None:
    copy = course.work(lesson)
    if copy.exists():
        names = (copy.with_stem(f"{lesson}-old-{number}") for number in count(1))
        say(f"Your old copy is now {copy.rename(next(n for n in names if not n.exists()))}")


def open_lab(course: Course, page: Path, port: int, browser: bool) -> int:
    work, token, port = course.root / "work", secrets.token_hex(24), _free_port(port)
    path = f"/lab/tree/{page.relative_to(work).as_posix()}"
    settings = {
        "jupyter_server_config.json": {
            "IdentityProvider": {"token": token},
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
            env={**os.environ, "JUPYTER_CONFIG_PATH": folder},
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

"""A learner's and an instructor's week through the installed command, for trying another system.

It prints what each command says and the marks, which should be the same everywhere.
"""

import io
import json
import re
import subprocess
import sys
import sysconfig
import time
import urllib.request
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
import psutil

from bayeslab_course.authoring.sample_class import fill_in, sample_notebooks
from bayeslab_course.common.files import zipped
from bayeslab_course.course import Course
from bayeslab_course.course.lesson import Lesson

LESSON, NAMES = (
    "03-gaussian-naive-bayes",
    ["Étudiant 1", "学生 2", "Student 3", "Student 4", "Student 5"],
)
PROGRAM = str(Path(sysconfig.get_path("scripts"), "bayeslab"))
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}


def bayeslab(folder: Path, *arguments: str) -> None:
    done = subprocess.run([PROGRAM, *arguments], cwd=folder, **PIPES)
    print(
        f"$ bayeslab {' '.join(arguments)}\n{done.stdout.decode('ascii', 'backslashreplace')}",
        flush=True,
    )
    done.check_returncode()


def fetch_page(folder: Path, *arguments: str) -> None:
    """Start a command that serves a page, and ask for that page."""
    server = psutil.Popen([PROGRAM, *arguments, "--no-browser"], cwd=folder, **PIPES)
    try:
        lines = io.TextIOWrapper(server.stdout, errors="replace")
        address = next(found[0] for line in lines if (found := re.search(r"http://127\S+", line)))
        opener = urllib.request.build_opener(
            urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor()
        )
        for _ in range(120):
            try:
                print(
                    f"$ bayeslab {' '.join(arguments)}: status {opener.open(address).status}",
                    flush=True,
                )
                return
            except OSError:
                time.sleep(1)
        raise RuntimeError(f"{address} did not answer")
    finally:
        for process in [*server.children(recursive=True), server]:
            with suppress(psutil.NoSuchProcess):
                process.kill()


def hand_in_class(course: Course) -> None:
    notebooks = list(sample_notebooks(course, LESSON, [1, 0.6, 0.3]))
    notebooks.append(
        fill_in(
            Lesson("", notebooks[0]), {"class_priors": "def class_priors(y):\n    while True: pass"}
        )
    )
    work = [nbformat.writes(each).encode() for each in notebooks] + [b"{"]
    files = {
        f"{NAMES[n]}_{40 + n}_assignsubmission_file/hw?.ipynb": each for n, each in enumerate(work)
    }
    (course.root / "work.zip").write_bytes(zipped(files))
    rows = ["Identifier;Full name;Email address;Grade;Maximum grade;Last modified (submission)"]
    rows += [
        f"Participant {40 + n};{name};s{n}@example.edu;;100;2027-01-{28 + n // 2} 12:00"
        for n, name in enumerate(NAMES)
    ]
    (course.root / "sheet.csv").write_text("\n".join(rows), encoding="utf-8-sig")
    course.work(LESSON).write_bytes(work[1])


def main() -> None:
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        bayeslab(Path(folder), "init", "my cöurse")
        course = Course(Path(folder, "my cöurse"))
        with (course.root / "nbgrader_config.py").open("a", encoding="utf-8") as config:
            config.write("c.LatePolicy.percent_per_day = 10\nc.RunSubmission.seconds = 3\n")
        fetch_page(course.root, "study")
        hand_in_class(course)
        for command in [
            *("check 03", "check --answer class_priors", "study 03 --update --no-lab"),
            *(
                "new 13-tea",
                "verify 13",
                "release 03",
                "bundle 03 -o a.zip",
                "bundle 03 --standalone -o single",
            ),
            *(
                "roster sheet.csv",
                "due 03 2027-01-28 --timezone Europe/Berlin",
                "extend 03 s3 --days 1",
            ),
            *(
                "collect 03 work.zip --sheet sheet.csv --timezone UTC",
                "grade 03",
                "mark 03 --split ta1 -o shares",
            ),
            *(
                "feedback 03 --format moodle -o back.zip",
                "similarity 03",
                "report",
                "export -o grades.csv",
            ),
            *(
                "export --sheet sheet.csv -o up.csv",
                "gradescope 03 -o g.zip",
                "site 03 -o web",
                "upgrade",
            ),
        ]:
            bayeslab(course.root, *command.split())
        fetch_page(course.root, "mark", "03")
        print(
            "Marks:",
            json.dumps((course.root / "up.csv").read_text(encoding="utf-8-sig").splitlines()[1:]),
        )


if __name__ == "__main__":
    sys.modules.setdefault("rfc3987_syntax", None)
    main()

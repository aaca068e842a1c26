"""What student code can reach. Every target is a file, socket or process that the test made."""

import os
import socket
import subprocess
import sys
from dataclasses import replace

import psutil
import pytest
from helpers import FULL, LESSON, NO_PRIORS, scores, solved

from bayeslab_course.authoring.sample_class import hand_in
from bayeslab_course.common.errors import CourseError
from bayeslab_course.grading.batch import grade
from bayeslab_course.sandbox import launcher, policy
from bayeslab_course.sandbox.client import Kernel
from bayeslab_course.sandbox.watch import Stopped

needs_isolation = pytest.mark.skipif(
    bool(policy.isolation_gap()), reason=str(policy.isolation_gap())
)

ATTEMPTS = [
    "open(root + '/nbgrader_config.py').read()",
    f"open(root + '/source/{LESSON}/{LESSON}.ipynb').read()",
    f"open(root + '/submitted/s1/{LESSON}/{LESSON}.ipynb').read()",
    "os.listdir(root + '/submitted')",
    "open(root + '/gradebook.db', 'a')",
    "os.open(root + '/gradebook.db', os.O_RDONLY | os.O_TRUNC)",
    "os.truncate(root + '/gradebook.db', 0)",
    "os.chmod(root + '/gradebook.db', 0)",
    "os.remove(root + '/gradebook.db')",
    "os.link(root + '/gradebook.db', 'mine')",
    "os.symlink(root + '/gradebook.db', 'mine')",
    "open(os.path.dirname(os.__file__) + '/planted.py', 'x')",
    "os.listdir('..')",
    "open(f'/proc/{bystander}/environ').read()",
    "os.kill(bystander, 0)",
    "socket.create_connection(('127.0.0.1', port))",
    "socket.socket(type=socket.SOCK_DGRAM)",
    "socket.socket(socket.AF_UNIX)",
    "os.fork()",
    "subprocess.run([sys.executable, '-c', ''])",
    "open('big', 'wb').write(bytes(20 * 2**20))",
    "resource.setrlimit(resource.RLIMIT_CPU, (-1, -1))",
]
WITHOUT_ISOLATION = [ATTEMPTS[1], ATTEMPTS[15]]


@pytest.fixture(scope="module")
def course(new_course):
    course = new_course()
    hand_in(course, LESSON, "s1", solved())
    course.gradebook().close()
    return course


@pytest.fixture(scope="module")
def spec(course):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("COURSE_SECRET", "1")
        spec = policy.SandboxSpec(str(course.root), (), isolated=True)
        launcher.launcher_for(spec)
    return spec


@pytest.fixture
def start(course, spec):
    kernels = []
    bystander = subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE)
    with socket.create_server(("127.0.0.1", 0)) as server:

        def start(**changes):
            kernels.append(Kernel(replace(spec, **changes), policy.Limits(), cells=5))
            targets = str(course.root), server.getsockname()[1], bystander.pid
            code = (
                f"import os, resource, socket, subprocess, sys\nroot, port, bystander = {targets!r}"
            )
            assert kernels[-1].run(code).error is None
            return kernels[-1]

        yield start
    for kernel in kernels:
        kernel.close()
    bystander.communicate(b"\n")


@needs_isolation
@pytest.mark.parametrize("attempt", ATTEMPTS)
def test_denied(start, attempt):
    assert start().run(attempt).error["ename"] in ("PermissionError", "OSError", "ValueError")


@needs_isolation
def test_the_same_attempts_succeed_without_isolation(start):
    kernel = start(isolated=False)
    assert [kernel.run(attempt).error for attempt in WITHOUT_ISOLATION] == [None, None]


@needs_isolation
def test_ordinary_work_is_allowed_and_nothing_is_left(start):
    kernel = start()
    reply = kernel.run(
        "assert 'COURSE_SECRET' not in os.environ\n"
        "import pandas, scipy.optimize, seaborn, matplotlib.pyplot as plt\n"
        "from concurrent.futures import ThreadPoolExecutor\n"
        "from bayeslab.datasets import load_play_tennis\n"
        "ThreadPoolExecutor().submit(load_play_tennis).result()\n"
        "pandas.DataFrame([1]).to_csv('mine.csv')\n"
        "plt.plot([1, 2]); plt.show(); print(os.getpid())",
        seconds=60,
    )
    assert reply.error is None
    assert any("image/png" in output.get("data", {}) for output in reply.outputs)
    pid = int(
        "".join(
            output.get("text", "") for output in reply.outputs if output.get("name") == "stdout"
        )
    )
    kernel.close()
    assert not psutil.pid_exists(pid)
    assert not kernel.folder.exists()


@needs_isolation
@pytest.mark.parametrize(
    ("code", "cause"),
    [
        (
            "import threading, time\nfor _ in range(80): threading.Thread(target=time.sleep, args=[9]).start()",
            "threads",
        ),
        ("for n in range(9): open(f'{n}', 'wb').write(bytes(10**7))", "MB of files"),
    ],
)
def test_limits(start, code, cause):
    with pytest.raises(Stopped, match=cause):
        start().run(code)


def test_without_fork_or_isolation_grading_works_and_says_so(new_course, monkeypatch, capsys):
    monkeypatch.setattr(launcher, "CAN_FORK", False)
    monkeypatch.setattr(policy, "isolation_gap", lambda: "isolation needs Linux")
    course = new_course("c.RunSubmission.seconds = 2\n")
    hand_in(course, LESSON, "right", solved())
    hand_in(course, LESSON, "loops", solved(class_priors="while True: pass"))
    grade(course, LESSON, ["right", "loops"])
    assert (scores(course, "right"), scores(course, "loops")) == (FULL, NO_PRIORS)
    assert "WITHOUT isolation" in capsys.readouterr().out
    assert not [p for p in psutil.Process(os.getpid()).children() if p.status() == "running"]

    course.config.RunSubmission.require_isolation = True
    with pytest.raises(CourseError, match="Not grading: isolation needs Linux"):
        grade(course, LESSON, ["right"])

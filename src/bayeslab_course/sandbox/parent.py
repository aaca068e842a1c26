"""The warm parent (Linux): imports the libraries once, then forks a kernel for each request.

Kernels inherit its memory, so it is never given a solution, a test or a submission.
"""

import ctypes
import gc
import json
import os
import resource
import shutil
import signal
import struct
import sys
import traceback
from pathlib import Path
from typing import Any, NoReturn

import psutil

from bayeslab_course.sandbox import app, guard, landlock, seccomp
from bayeslab_course.sandbox.policy import FILE_MEGABYTES, SandboxSpec

# What a kernel would otherwise import as it starts.
KERNEL_IMPORTS = (
    "ipykernel.debugger",
    "IPython.core.completerlib",
    "IPython.core.debugger",
    "IPython.core.magics",
    "IPython.extensions.storemagic",
)
PR_SET_PDEATHSIG, PR_SET_NO_NEW_PRIVS, CAPABILITY_VERSION = 1, 38, 0x20080522


def main(spec: SandboxSpec) -> None:
    replies = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)  # so that a library that prints cannot garble the replies
    guard.load(spec.imports + KERNEL_IMPORTS)
    if "bayeslab" in spec.imports:
        from bayeslab.exercises import all_exercises

        all_exercises()
    rules = landlock.library_rules(Path(spec.course)) if spec.isolated else None
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    gc.collect()
    gc.freeze()  # or each kernel's first collection would copy every page
    for line in sys.stdin:
        if (pid := os.fork()) == 0:
            os.close(replies.fileno())
            _become_kernel(json.loads(line), rules)
        print(pid, file=replies)


def _become_kernel(request: dict[str, Any], rules: list[landlock.Rule] | None) -> NoReturn:
    folder, libc = Path(request["folder"]), ctypes.CDLL(None)

    def seal() -> None:
        # The grader stops a kernel at the stated limits. These hold between its looks.
        memory = psutil.Process().memory_info().vms + 2 * request["megabytes"] * 2**20
        for kind, most in [
            (resource.RLIMIT_AS, memory),
            (resource.RLIMIT_CPU, request["total_seconds"]),
            (resource.RLIMIT_FSIZE, FILE_MEGABYTES * 2**20),
            (resource.RLIMIT_NOFILE, 256),
            (resource.RLIMIT_CORE, 0),
        ]:
            hard = resource.getrlimit(kind)[1]
            resource.setrlimit(kind, (most if hard < 0 else min(most, hard),) * 2)
        nothing = os.open(os.devnull, os.O_RDWR)
        for standard in (0, 1, 2):
            os.dup2(nothing, standard)
        if rules is not None:
            seccomp.restrict_calls()

    try:
        libc.prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
        os.setsid()
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        if rules is not None:
            libc.prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
            landlock.restrict_files(rules, folder)
            libc.capset(struct.pack("Ii", CAPABILITY_VERSION, 0), bytes(24))  # in case of root
        app.serve(folder, request["key"], seal)
    except BaseException:
        traceback.print_exc(file=sys.__stderr__)
    os._exit(1)


if __name__ == "__main__":
    course, isolated, *imports = sys.argv[1:]
    try:
        main(SandboxSpec(course, tuple(imports), isolated == "True"))
    finally:
        # Input ends when the grader does, even if it was killed and could not tidy up.
        shutil.rmtree(Path.cwd(), ignore_errors=True)
    os._exit(0)

"""Holds a running cell to its limits, in a way that a busy machine does not change."""

import os
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

from bayeslab_course.sandbox.launcher import GraderFault
from bayeslab_course.sandbox.policy import SCRATCH_MEGABYTES, THREADS, Limits

WAITING_FOR_MACHINE = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
PATIENCE = 60  # times the limit, on the clock, before the machine is blamed
LONGEST_NAP = 0.5  # seconds; a longer gap between looks means that the grader itself was held up


class Stopped(Exception):
    """The kernel is lost. The message completes "The cell ..."."""


class Died(Stopped):
    def __init__(self) -> None:
        super().__init__("crashed or ended the kernel")


class Watch:
    """Counts time spent computing or asleep, and not time spent waiting for a core."""

    def __init__(self, process: psutil.Process, folder: Path, limits: Limits) -> None:
        self._process, self._folder, self._limits = process, folder, limits
        self._began = self._looked = time.monotonic()
        self._spent = 0.0
        self._cpu = self._sample()[0]

    def look(self) -> None:
        cpu, status, memory, threads = self._sample()
        now, computed = time.monotonic(), cpu - self._cpu
        # Only Linux tells a sleeping process from one that is waiting for a core.
        asleep = status not in WAITING_FOR_MACHINE if sys.platform == "linux" else computed == 0
        self._spent += max(computed, min(now - self._looked, LONGEST_NAP) if asleep else 0)
        self._cpu, self._looked = cpu, now
        if self._spent > self._limits.seconds:
            raise Stopped(f"ran for more than {self._limits.seconds:g} seconds")
        if memory > self._limits.megabytes * 2**20:
            raise Stopped(f"used more than {self._limits.megabytes} MB of memory")
        if threads > THREADS:
            raise Stopped(f"started more than {THREADS} threads")
        if self._disk_use() > SCRATCH_MEGABYTES * 2**20:
            raise Stopped(f"wrote more than {SCRATCH_MEGABYTES} MB of files")
        if now - self._began > PATIENCE * max(self._limits.seconds, 10):
            raise GraderFault("the machine was too busy to run it")

    def _sample(self) -> tuple[float, str, int, int]:
        process = self._process
        try:
            with process.oneshot():
                if (status := process.status()) == psutil.STATUS_ZOMBIE:
                    raise Died
                cpu = sum(process.cpu_times()[:2])
                return cpu, status, process.memory_info().rss, process.num_threads()
        except psutil.Error:
            raise Died from None

    def _disk_use(self) -> int:
        total, block = 0, 4096
        for folder, _, names in os.walk(self._folder):
            total += block
            for name in names:
                with suppress(OSError):
                    total += block + Path(folder, name).lstat().st_size
        return total

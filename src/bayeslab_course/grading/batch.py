"""`bayeslab grade`: nbgrader's configured steps, with the kernels running side by side."""

import os
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from nbformat import NotebookNode, from_dict
from nbformat.v4 import writes
from nbgrader.api import Gradebook
from nbgrader.converters import Autograde
from nbgrader.preprocessors import AssignLatePenalties
from nbgrader.utils import parse_utc

from bayeslab_course.common.console import say, track
from bayeslab_course.common.errors import CourseError
from bayeslab_course.common.files import write_atomically
from bayeslab_course.course.folder import STAMP, Course
from bayeslab_course.course.settings import as_classes
from bayeslab_course.gradebook.deadlines import refresh_penalties
from bayeslab_course.gradebook.recording import Recorder, auto_scores, stored_scores
from bayeslab_course.grading.preprocessors import RebuildSubmission, RecordMarks, RunSubmission
from bayeslab_course.intake.notes import (
    Note,
    add_notes,
    flag,
    is_refused,
    notes_of,
    record_of,
    refusal,
    update_record,
)
from bayeslab_course.intake.reading import files_digest, find_notebook, read_graded
from bayeslab_course.intake.rebuild import rebuild
from bayeslab_course.intake.template import template_for
from bayeslab_course.judge.job import JobOutput, run_job


@dataclass
class Outcome:
    graded: int = 0
    unchanged: int = 0
    notes: dict[str, list[Note]] = field(default_factory=dict)


@dataclass
class _Pending:
    student: str
    notebook: NotebookNode
    timestamp: datetime | None


def grade(
    course: Course,
    lesson: str,
    students: list[str],
    jobs: int | None = None,
    force: bool = False,
    full: bool = False,
    executor: Executor | None = None,
) -> Outcome:
    """Grade these students. Threads suffice as workers: they only wait for their kernels."""
    jobs = jobs or usable_cores()
    with course.gradebook() as gradebook:
        batch = _Batch(course, lesson, gradebook, full)
        if warning := batch.runner.isolation_warning():
            say(warning)
        workers = executor or ThreadPoolExecutor(jobs)
        try:
            for _ in track(
                batch.run(students, workers, jobs, force), f"Grading {lesson}", len(students)
            ):
                pass
        finally:
            if executor is None:
                workers.shutdown(wait=False, cancel_futures=True)
        refresh_penalties(course, gradebook, lesson)
    return batch.outcome


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _Batch:
    def __init__(self, course: Course, lesson: str, gradebook: Gradebook, full: bool) -> None:
        self.course, self.lesson, self.gradebook, self.outcome = (
            course,
            lesson,
            gradebook,
            Outcome(),
        )
        self.template = template_for(course, lesson)
        self.recorder = Recorder(gradebook, self.template.graded)
        converter = Autograde(coursedir=course.directory, config=course.config)
        names = converter.sanitize_preprocessors + converter.autograde_preprocessors
        # These two would each open the gradebook anew for every submission; the batch does their work.
        kinds = [
            kind for kind in as_classes(names) if kind not in (RecordMarks, AssignLatePenalties)
        ]
        if kinds[:1] != [RebuildSubmission] or RunSubmission not in kinds:
            raise CourseError(
                "nbgrader_config.py must name RebuildSubmission first, and RunSubmission, among the "
                "Autograde preprocessors. Put them back, or use `nbgrader autograde`."
            )
        steps, split = [kind(config=course.config) for kind in kinds], kinds.index(RunSubmission)
        self.before, self.runner, self.after = steps[:split], steps[split], steps[split + 1 :]
        self.runner.full |= full

    def run(self, students: list[str], workers: Executor, jobs: int, force: bool) -> Iterator[str]:
        """Yield each student when done. Few are in flight, so memory does not grow with the class."""
        running: dict[Future[JobOutput], _Pending] = {}

        def finish_some() -> Iterator[str]:
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                error = future.exception()
                result = JobOutput(notes=[_fault(error)]) if error else future.result()
                yield self._finish(running.pop(future), result)

        for student in students:
            fingerprint = self._fingerprint(student)
            if not force and self._is_current(student, fingerprint):
                yield student
                continue
            pending = self._prepare(student, fingerprint)
            if job := self.runner.job(pending.notebook, self.lesson):
                running[workers.submit(run_job, job)] = pending
            else:
                yield self._finish(pending, JobOutput())
            if len(running) >= 2 * jobs:
                yield from finish_some()
        while running:
            yield from finish_some()

    def _fingerprint(self, student: str) -> str:
        limit = self.before[0].max_megabytes
        settings = f"{self.runner.seconds:g} {self.runner.megabytes} {limit:g}"
        files = files_digest(self.course.submitted(student, self.lesson))
        return f"{files} {self.template.digest} {settings}"

    def _is_current(self, student: str, fingerprint: str) -> bool:
        graded = read_graded(self.course.autograded(student, self.lesson))
        record = record_of(graded)
        current = (
            record.get("fingerprint") == fingerprint
            and not is_refused(graded)  # cheap to try again, and the fault may have been ours
            and record["full"] >= self.runner.full
            and record["scores"] == stored_scores(self.gradebook, self.lesson, student)
        )
        if current:
            self.outcome.unchanged += 1
            self.outcome.notes[student] = notes_of(graded)
        return current

    def _prepare(self, student: str, fingerprint: str) -> _Pending:
        folder = self.course.submitted(student, self.lesson)
        try:
            found = find_notebook(folder, self.template, self.before[0].max_megabytes)
            notebook, notes = self._convert(self.before, found.notebook, student), found.notes
        except Exception as error:  # no submission may stop the batch
            notebook, notes = rebuild(None, self.template), [_fault(error)]
        timestamp, stamp = None, folder / STAMP
        try:
            text = stamp.read_text(encoding="utf-8-sig").strip() if stamp.exists() else ""
            timestamp = parse_utc(text or None)
        except (OSError, ValueError, OverflowError):
            notes.append(flag("timestamp.txt holds no date, so lateness is not known."))
        add_notes(notebook, notes)
        update_record(notebook, fingerprint=fingerprint)
        return _Pending(student, notebook, timestamp)

    def _finish(self, pending: _Pending, result: JobOutput) -> str:
        student, path = pending.student, self.course.autograded(pending.student, self.lesson)
        self.runner.apply(pending.notebook, result)
        notebook = self._convert(self.after, pending.notebook, student)
        update_record(notebook, scores=auto_scores(notebook))
        # The notebook is written last: until it is there, a new run does this student again.
        self.recorder.record(student, notebook, read_graded(path), pending.timestamp)
        self.course.pass_on_exchange_files(student, self.lesson, path.parent)
        write_atomically(path, writes(from_dict(notebook)))
        self.outcome.graded += 1
        self.outcome.notes[student] = notes_of(notebook)
        return student

    def _convert(self, steps: list[Any], notebook: Any, student: str) -> NotebookNode:
        names = {"assignment": self.lesson, "notebook": self.lesson, "student": student}
        resources = {"nbgrader": {**names, "db_url": self.course.directory.db_url}}
        for step in steps:
            notebook, resources = step.preprocess(notebook, resources)
        return notebook


def _fault(error: BaseException) -> Note:
    return refusal(f"The grader could not handle this notebook ({type(error).__name__}: {error}).")

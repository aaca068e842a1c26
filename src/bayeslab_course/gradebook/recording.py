"""Stores lessons and marks in nbgrader's gradebook. A manual mark or comment is never touched."""

import json
from datetime import datetime
from typing import Any

from nbformat import NotebookNode
from nbgrader import api
from nbgrader.utils import compute_checksum, determine_grade, is_locked

from bayeslab_course.common.errors import CourseError
from bayeslab_course.course.lesson import Lesson, Role, grade_id, points
from bayeslab_course.intake.notes import Level, Note, is_refused, notes_of


def register(gradebook: api.Gradebook, lesson: Lesson, assignment: str | None = None) -> None:
    """Make the gradebook's cells those of `lesson`, even when there are submissions already."""
    assignment, db = assignment or lesson.name, gradebook.db
    gradebook.update_or_create_assignment(assignment)
    kernelspec = json.dumps(lesson.notebook.metadata.get("kernelspec", {}))
    notebook = gradebook.update_or_create_notebook(lesson.name, assignment, kernelspec=kernelspec)
    cells = {grade_id(cell): cell for cell in lesson.notebook.cells if grade_id(cell)}

    def having(mark: str) -> dict[str, NotebookNode]:
        return {name: cell for name, cell in cells.items() if cell.metadata.nbgrader.get(mark)}

    for kind, rows, wanted, entries in [
        (api.GradeCell, notebook.grade_cells, having("grade"), [api.Grade]),
        (api.TaskCell, notebook.task_cells, having("task"), [api.Grade, api.Comment]),
        (api.SolutionCell, notebook.solution_cells, having("solution"), [api.Comment]),
        (api.SourceCell, notebook.source_cells, cells, []),
    ]:
        known = {row.name: row for row in rows}
        for name in known.keys() - wanted.keys():
            _remove(gradebook, known[name])
        for name, cell in wanted.items():
            row = known.get(name) or kind(id=api.new_uuid(), name=name, notebook_id=notebook.id)
            if kind is not api.SolutionCell:
                row.cell_type = cell.cell_type
            if api.Grade in entries:
                row.max_score = points(cell)
            if kind is api.SourceCell:
                row.source, row.locked = cell.source, is_locked(cell)
                row.checksum = cell.metadata.nbgrader.get("checksum")
            if name not in known:
                db.add(row)
                db.flush()
                for submission in notebook.submissions:
                    db.add_all(
                        entry(cell_id=row.id, notebook_id=submission.id) for entry in entries
                    )
    db.commit()


def _remove(gradebook: api.Gradebook, row: Any) -> None:
    grades, comments = getattr(row, "grades", None) or [], getattr(row, "comments", None) or []
    if any(g.manual_score is not None or g.extra_credit for g in grades) or any(
        c.manual_comment for c in comments
    ):
        name = row.name
        gradebook.db.rollback()
        raise CourseError(
            f"The cell {name} is gone from the lesson, but has manual marks or comments. "
            "Put it back under that id, or clear them in the Formgrader first."
        )
    for each in (*grades, *comments, row):
        gradebook.db.delete(each)


def auto_scores(notebook: NotebookNode) -> dict[str, float | None]:
    """None for a written answer that needs a marker, and for all of a refused notebook."""
    refused, graded = is_refused(notebook), Lesson("", notebook).cells(Role.TEST, Role.WRITTEN)
    return {grade_id(cell): None if refused else determine_grade(cell)[0] for cell in graded}


def stored_scores(gradebook: api.Gradebook, lesson: str, student: str) -> dict[str, float | None]:
    rows = (
        gradebook.db.query(api.BaseCell.name, api.Grade.auto_score)
        .join(api.Grade, api.Grade.cell_id == api.BaseCell.id)
        .join(api.SubmittedNotebook, api.SubmittedNotebook.id == api.Grade.notebook_id)
        .join(
            api.SubmittedAssignment,
            api.SubmittedAssignment.id == api.SubmittedNotebook.assignment_id,
        )
        .join(api.Assignment, api.Assignment.id == api.SubmittedAssignment.assignment_id)
        .filter(api.Assignment.name == lesson, api.SubmittedAssignment.student_id == student)
        .filter(api.BaseCell.type == "GradeCell")
    )
    return dict(rows.all())


class Recorder:
    """Writes one lesson's marks, in one transaction for each submission."""

    def __init__(self, gradebook: api.Gradebook, lesson: Lesson) -> None:
        register(gradebook, lesson)
        self.db, notebook = gradebook.db, gradebook.find_notebook(lesson.name, lesson.name)
        self.notebook_id, self.assignment_id = notebook.id, notebook.assignment_id
        self.graded = {cell.id: cell.name for cell in notebook.grade_cells + notebook.task_cells}
        self.commented = {
            cell.id: cell.name for cell in notebook.solution_cells + notebook.task_cells
        }

    def record(
        self, student: str, notebook: NotebookNode, previous: Any, timestamp: datetime | None
    ) -> None:
        """`previous` is the graded notebook that this one replaces, or an empty dict."""
        submission = self._submission(student, timestamp)
        scores, answers, earlier = auto_scores(notebook), _sources(notebook), _sources(previous)
        for grade in submission.grades:
            name = self.graded[grade.cell_id]
            score, judged = scores.get(name), name.split("-")[0]
            changed = score != grade.auto_score or any(
                answers.get(n) != earlier.get(n) for n in (name, judged)
            )
            if grade.manual_score is None:
                grade.needs_manual_grade = score is None
            elif changed:  # the mark stays, but it was given to other work
                grade.needs_manual_grade = True
            grade.auto_score = score
        cells = {
            grade_id(cell): cell for cell in Lesson("", notebook).cells(Role.ANSWER, Role.WRITTEN)
        }
        for comment in submission.comments:
            cell = None if is_refused(notebook) else cells.get(self.commented[comment.cell_id])
            untouched = cell and cell.metadata.nbgrader.get("checksum") == compute_checksum(cell)
            comment.auto_comment = "No response." if untouched else None
        # Markers set and clear this flag too, so it changes only when the reasons do.
        if _flags(notebook) != _flags(previous) or submission.flagged is None:
            submission.flagged = bool(_flags(notebook))
        self.db.commit()

    def _submission(self, student: str, timestamp: datetime | None) -> api.SubmittedNotebook:
        db, owner = self.db, {"assignment_id": self.assignment_id, "student_id": student}
        if db.query(api.Student.id).filter_by(id=student).first() is None:
            db.add(api.Student(id=student))
        assignment = db.query(api.SubmittedAssignment).filter_by(**owner).first()
        if assignment is None:
            assignment = api.SubmittedAssignment(**owner)
            db.add(assignment)
        assignment.timestamp = timestamp
        for submission in assignment.notebooks:
            if submission.notebook_id == self.notebook_id:
                return submission
        submission = api.SubmittedNotebook(notebook_id=self.notebook_id, assignment=assignment)
        submission.grades = [api.Grade(cell_id=cell) for cell in self.graded]
        submission.comments = [api.Comment(cell_id=cell) for cell in self.commented]
        db.add(submission)
        return submission


def _sources(notebook: Any) -> dict[str, str]:
    cells = notebook.get("cells", ())
    return {c["metadata"].get("nbgrader", {}).get("grade_id"): "".join(c["source"]) for c in cells}


def _flags(notebook: Any) -> list[Note]:
    return [note for note in notes_of(notebook) if note.level != Level.REPAIR]

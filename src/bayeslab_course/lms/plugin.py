"""Plain `nbgrader export`, with its own columns, made safe to open in a spreadsheet."""

from pathlib import Path

from nbgrader import api
from nbgrader.plugins import ExportPlugin

from bayeslab_course.common.errors import CourseError
from bayeslab_course.course import Course
from bayeslab_course.gradebook.deadlines import due_date, times_handed_in
from bayeslab_course.gradebook.marks import (
    maximum_of,
    next_step,
    not_graded,
    read_marks,
    registered_assignments,
)
from bayeslab_course.gradebook.students import read_students
from bayeslab_course.lms.export_files import refuse_lms_sheet, write_output
from bayeslab_course.lms.tables import for_spreadsheet

COLUMNS = [
    *("assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email"),
    *("raw_score", "late_submission_penalty", "score", "max_score"),
]


class SafeCsvExport(ExportPlugin):
    """Fields are quoted, none is a formula, and missing or ungraded work is blank, not zero."""

    def export(self, gradebook: api.Gradebook) -> None:
        course = Course(Path(self.config.CourseDirectory.get("root", Path.cwd())))
        course.config.merge(self.config)  # the command line may change the late policy
        path = Path(self.to or "grades.csv")
        try:
            refuse_lms_sheet(path)
            for line in write_output(
                course, path, for_spreadsheet([COLUMNS, *self._rows(course, gradebook)])
            ):
                self.log.warning("%s", line)
        except CourseError as error:
            raise SystemExit(str(error)) from None
        self.log.info("Exported grades to %s", path)

    def _rows(self, course: Course, gradebook: api.Gradebook) -> list[list[str]]:
        students, lessons = set(map(str, self.student)), set(map(str, self.assignment))
        people = [each for each in read_students(gradebook) if not students or each.id in students]
        rows = []
        for lesson in (n for n in registered_assignments(gradebook) if not lessons or n in lessons):
            marks, times = read_marks(course, gradebook, lesson), times_handed_in(gradebook, lesson)
            due, maximum = due_date(gradebook, lesson), maximum_of(gradebook, lesson)
            if waiting := sum(mark.unmarked for mark in marks.values()):
                self.log.warning("%s has %d unmarked written answers", lesson, waiting)
            for student, cause in not_graded(course, lesson, marks).items():
                self.log.warning(
                    "%s: %s handed in work that is not graded: %s", lesson, student, cause
                )
            for each in sorted(people, key=lambda s: (s.last_name or "", s.first_name or "")):
                mark = marks.get(each.id)
                for reason in mark.outdated if mark else ():
                    self.log.warning(
                        "%s: no mark for %s: %s", lesson, each.id, next_step(lesson, reason)
                    )
                row: list[object] = [lesson, due, times.get(each.id), each.id]
                row += [each.last_name, each.first_name, each.email]
                row += (
                    [mark.score, mark.penalty, mark.total]
                    if mark and not mark.outdated
                    else [None] * 3
                )
                rows.append(["" if v is None else str(v) for v in (*row, maximum)])
        return rows

"""Plain `nbgrader export`, with its own columns, made safe to open in a spreadsheet."""

from pathlib import Path

from nbgrader import api
from nbgrader.plugins import ExportPlugin

from bayeslab_course.common.errors import CourseError
from bayeslab_course.course import Course
from bayeslab_course.gradebook.marks import read_marks
from bayeslab_course.lms.csv_files import write_table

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
            write_table(path, [COLUMNS, *self._rows(course, gradebook)])
        except CourseError as error:
            raise SystemExit(str(error)) from None
        self.log.info("Exported grades to %s", path)

    def _rows(self, course: Course, gradebook: api.Gradebook) -> list[list[str]]:
        students, lessons = set(map(str, self.student)), set(map(str, self.assignment))
        handed, rows = api.SubmittedAssignment, []
        for lesson in (a for a in gradebook.assignments if not lessons or a.name in lessons):
            marks = read_marks(course, gradebook, lesson.name)
            query = gradebook.db.query(handed.student_id, handed.timestamp)
            times = dict(query.filter_by(assignment_id=lesson.id).all())
            if waiting := sum(mark.unmarked for mark in marks.values()):
                self.log.warning("%s has %d unmarked written answers", lesson.name, waiting)
            for each in (s for s in gradebook.students if not students or s.id in students):
                mark = marks.get(each.id)
                row = [lesson.name, lesson.duedate, times.get(each.id), each.id]
                row += [each.last_name, each.first_name, each.email]
                row += [mark.score, mark.penalty, mark.total] if mark else [None] * 3
                rows.append(["" if v is None else str(v) for v in (*row, lesson.max_score)])
        return rows

"""nbgrader's settings for this course. `bayeslab` and plain `nbgrader` both read them."""

import os
from contextlib import suppress
from pathlib import Path

from bayeslab_course.course import put_scripts_on_path

c = get_config()  # noqa: F821
root = Path(__file__).resolve().parent

# --- Yours to change ---------------------------------------------------------------------------

c.CourseDirectory.course_id = "bayeslab"

# Late work loses this share of its score for each day begun.
c.LatePolicy.percent_per_day = 0

# Limits on student code. See docs/grading.md.
c.RunSubmission.seconds = 10
c.RunSubmission.megabytes = 1024
c.RunSubmission.require_isolation = False
c.RebuildSubmission.max_megabytes = 50

# On a shared server, name a folder that students can reach, outside this one.
c.Exchange.root = os.environ.get("BAYESLAB_EXCHANGE", str(root / "exchange"))

# --- How bayeslab plugs into nbgrader ----------------------------------------------------------

c.CourseDirectory.root = str(root)
put_scripts_on_path()
with suppress(OSError):
    Path(c.Exchange.root).mkdir(exist_ok=True)

c.ClearSolutions.code_stub = {
    "python": "# TODO: replace the next line with your code\nraise NotImplementedError"
}
c.ClearSolutions.text_stub = "YOUR ANSWER HERE"

ours, theirs = "bayeslab_course.grading.preprocessors.", "nbgrader.preprocessors."
c.GenerateAssignment.preprocessors = [
    theirs + "IncludeHeaderFooter",
    theirs + "LockCells",
    theirs + "ClearSolutions",
    theirs + "ClearOutput",
    theirs + "CheckCellMetadata",
    theirs + "ComputeChecksums",
    ours + "RegisterCells",
    theirs + "ClearHiddenTests",
    theirs + "ClearMarkScheme",
    theirs + "ComputeChecksums",
    theirs + "CheckCellMetadata",
]
c.Autograde.sanitize_preprocessors = [ours + "RebuildSubmission"]
c.Autograde.autograde_preprocessors = [
    ours + "RunSubmission",
    ours + "RecordMarks",
    theirs + "AssignLatePenalties",
]
c.AssignLatePenalties.plugin_class = "bayeslab_course.gradebook.late_policy.LatePolicy"
c.GenerateFeedback.preprocessors = []
c.GenerateFeedback.exporter_class = "bayeslab_course.reports.feedback.FeedbackExporter"
c.ExportApp.plugin_class = "bayeslab_course.lms.plugin.SafeCsvExport"

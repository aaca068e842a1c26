c = get_config()  # noqa: F821
c.CourseDirectory.course_id = "bayeslab"
c.ClearSolutions.code_stub = {
    "python": "# TODO: replace the next line with your code\nraise NotImplementedError"
}
c.ClearSolutions.text_stub = "YOUR ANSWER HERE"

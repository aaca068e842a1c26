"""Runs a student's answer, compares what it returns, and says what went wrong."""

# The media type under which a hidden test reports to the grader.
RECEIPT = "application/vnd.bayeslab.test+json"

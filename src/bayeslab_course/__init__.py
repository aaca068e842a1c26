"""The `bayeslab` command and the nbgrader extensions. Students do not need this package."""

"""Puts the course into the wheel, so that `bayeslab init` works without a checkout."""

from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

COURSE = ["source", "release", "sample_answers", "data", "nbgrader_config.py", "environment.yml"]


class IncludeCourse(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # An editable install reads the checkout; a copy would only go stale.
        if version == "editable":
            return
        for name in [*COURSE, "autograded/README.md", "LICENSE"]:
            build_data["force_include"][name] = f"bayeslab_course/course_files/{name}"
        build_data["force_include"]["data/."] = "bayeslab/data"

"""Puts the course into the wheel, so that `bayeslab init` works without a checkout."""

import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class IncludeCourse(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # An editable install reads the checkout; a copy would only go stale.
        if version == "editable":
            return
        sys.path.insert(0, str(Path(self.root, "src")))
        from bayeslab_course.course.originals import COURSE_FILES

        include = build_data["force_include"]
        include.update({name: f"bayeslab_course/course_files/{name}" for name in COURSE_FILES})
        for pattern in ("*/bayeslab-checks.json", "*/quick-checks.toml"):
            for path in Path(self.root, "release").glob(pattern):
                include[str(path)] = f"bayeslab/lessons/{path.parent.name}/{path.name}"
        include.update(
            {str(p): f"bayeslab/data/{p.name}" for p in Path(self.root, "data").iterdir()}
        )

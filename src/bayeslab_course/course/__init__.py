"""A course folder: its paths, its settings and its lessons."""

from bayeslab_course.course.extension import plug_in
from bayeslab_course.course.folder import Course
from bayeslab_course.course.settings import put_scripts_on_path

__all__ = ["Course", "plug_in", "put_scripts_on_path"]

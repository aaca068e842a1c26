"""Sphinx's settings for the course's site. Nothing on it comes from another host."""

from typing import Any

from docutils import nodes

from bayeslab_course.reports.markdown import maths_html

project = html_title = "bayeslab"
extensions = ["myst_parser"]
exclude_patterns = ["extra"]
myst_enable_extensions = ["dollarmath", "amsmath"]
myst_dmath_double_inline = True
myst_heading_anchors = 3
suppress_warnings = ["myst.header"]  # an exercise's heading may skip a level
html_theme = "furo"
html_static_path = ["static"]
html_extra_path = ["extra"]
html_css_files = ["lessons.css"]
html_math_renderer = "mathml"
# Excerpts in search results are fetched, which a page that is opened from a disk may not do.
html_show_search_summary = False
html_copy_source = html_show_copyright = False


def write_maths(translator: Any, node: Any) -> None:
    is_block = isinstance(node, nodes.math_block)
    html = maths_html(node.astext().strip(), is_block)
    translator.body.append(f'<div class="wide-formula">{html}</div>' if is_block else html)
    raise nodes.SkipNode


def setup(app: Any) -> None:
    app.add_html_math_renderer("mathml", (write_maths, None), (write_maths, None))

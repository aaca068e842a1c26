"""Self-contained HTML pages. Every value is escaped unless a filter here has done so."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from bayeslab.checking.cards import with_code

_formatter = HtmlFormatter(linenos="inline")
_templates = Environment(
    loader=PackageLoader(__name__), autoescape=True, undefined=StrictUndefined, trim_blocks=True
)
_templates.globals["code_style"] = Markup(_formatter.get_style_defs(".highlight"))
_templates.filters.update(
    python=lambda code: Markup(highlight(code, PythonLexer(stripnl=False), _formatter)),
    sentence=lambda text: Markup(with_code(str(text))),
    number=lambda value: "–" if value is None else f"{round(value, 2):g}",
)


def render(template: str, **values: Any) -> str:
    return _templates.get_template(template).render(values)

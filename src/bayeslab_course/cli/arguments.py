"""Arguments that several commands take."""

from typing import Annotated

import typer

OneLesson = Annotated[str, typer.Argument(help="A lesson's name or number.")]
AnyLesson = Annotated[str | None, typer.Argument(help="A lesson's name or number; default: all.")]

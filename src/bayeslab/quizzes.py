"""Quick checks: unmarked questions whose options fold open. They need no script, so they work when saved."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from IPython.core.getipython import get_ipython
from IPython.display import display

from bayeslab.checking.cards import LOOKS, State, with_code
from bayeslab.checking.failure import PlainError
from bayeslab.locations import QUIZ_FILE, packaged_files

COLOUR = "#0072B2"


@dataclass(frozen=True)
class Option:
    text: str
    why: str
    right: bool = False


@dataclass(frozen=True)
class Quiz:
    question: str
    options: list[Option]

    def text(self) -> str:
        options = (
            f"  {letter}. {each.text}"
            for letter, each in zip("ABCDEFGH", self.options, strict=False)
        )
        return "\n".join([f"Quick check. {self.question}", *options])

    def html(self) -> str:
        options = ""
        for letter, each in zip("ABCDEFGH", self.options, strict=False):
            symbol, colour = LOOKS[State.RIGHT if each.right else State.WRONG]
            options += (
                f'<details style="margin-top:6px"><summary style="cursor:pointer">{letter}. {with_code(each.text)}'
                f'</summary><div style="margin:4px 0 4px 1em;padding:4px 10px;border-left:4px solid {colour}">'
                f"<b>{symbol} {'Right' if each.right else 'Not this one'}.</b> {with_code(each.why)}</div></details>"
            )
        return (
            f'<div style="border-left:5px solid {COLOUR};background:{COLOUR}1a;padding:8px 12px">'
            f"<b>Quick check.</b> {with_code(self.question)} <i>Decide first, then open your choice.</i>{options}</div>"
        )


def quiz(name: str) -> None:
    """Show the quick check of this name, from the lesson's `quick-checks.toml`."""
    beside = Path(QUIZ_FILE)
    found = (read_quizzes(beside) if beside.is_file() else {}).get(name) or packaged().get(name)
    if found is None:
        raise PlainError(
            f"There is no quick check {name!r}. Keep the lesson's {QUIZ_FILE} in the notebook's folder."
        )
    if get_ipython() is None:
        print(found.text())
    else:
        display({"text/plain": found.text(), "text/html": found.html()}, raw=True)


@cache
def packaged() -> dict[str, Quiz]:
    return {
        name: each
        for path in packaged_files(QUIZ_FILE)
        for name, each in read_quizzes(path).items()
    }


def read_quizzes(path: Path) -> dict[str, Quiz]:
    try:
        tables = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise PlainError(f"{path} is not valid TOML in UTF-8: {error}. Correct it.") from None
    found = {}
    for name, table in tables.items():
        try:
            found[name] = Quiz(table["question"], [Option(**option) for option in table["options"]])
        except (KeyError, TypeError):
            raise PlainError(
                f"{path}: give [{name}] a question, and options that each have a text and a why."
            ) from None
        if (
            sum(option.right for option in found[name].options) != 1
            or not 2 <= len(found[name].options) <= 8
        ):
            raise PlainError(
                f"{path}: give [{name}] two to eight options, and `right = true` on exactly one."
            )
    return found

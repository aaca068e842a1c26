"""How an answer can fail, with the sentences that hold for every exercise."""

from dataclasses import dataclass

NOT_ATTEMPTED = "not-attempted"
RAISES = "raises"
WRONG_VALUE = "wrong-value"

GENERAL_MISTAKES = {
    NOT_ATTEMPTED: "The answer still raises NotImplementedError.",
    RAISES: "The answer raised an error.",
    WRONG_VALUE: "The result is not the expected one.",
    "asks-for-input": (
        "The answer calls input(), and nobody is there to type. Use the arguments instead."
    ),
    "changes-input": (
        "The answer changes one of its inputs. Operators such as -= and /=, and methods such as "
        ".sort(), work in place: build a new array instead."
    ),
    "missing-attribute": (
        "The object lacks an attribute that the exercise asks for. Check its spelling, with the "
        "trailing underscore, and that fit stores it on self."
    ),
    "not-finite": (
        "The result holds nan or infinity. Look for 0/0, the log of 0, or an exp that overflows."
    ),
    "notebook-variable": (
        "The answer reads a variable from another cell, so it only works on that cell's data. "
        "Use the arguments, and what fit stored on self."
    ),
    "returns-none": "The result is None. Is a return statement missing? Printing is not returning.",
    "shape": "The result has the wrong shape. Check each axis argument against the docstring.",
    "undefined-name": (
        "The answer uses a name that it does not define: a typo, a missing import, or one of the "
        "lesson's variables, which answers may not use."
    ),
    "wraps-library": (
        "The answer hands the work to a library routine that this exercise rules out. "
        "Write that step yourself."
    ),
}


@dataclass
class Failure(Exception):
    """An answer went wrong. `mistake` is a key of GENERAL_MISTAKES or of an exercise's mistakes."""

    mistake: str
    detail: str = ""
    code: str = ""
    expected: str = ""
    got: str = ""
    error: BaseException | None = None
    line: int | None = None

    def evidence(self) -> list[tuple[str, str]]:
        rows = [("Input", self.code), ("Expected", self.expected), ("Got", self.got)]
        return [(label, text) for label, text in [*rows, ("Where", self.detail)] if text]


class PlainError(AssertionError):
    """An error that IPython shows as its message alone."""

    def _render_traceback_(self) -> list[str]:
        return str(self).splitlines()

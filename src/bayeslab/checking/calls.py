"""What a test asks of an answer, as data, so that another process can carry it out."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from bayeslab.checking.plain import to_plain, write_out


@dataclass(frozen=True)
class Call:
    """Calls the answer, or else `member` of the object that an earlier call made."""

    args: tuple[Any, ...] | None  # None reads `member` without calling it
    kwargs: dict[str, Any] = field(default_factory=dict)
    model: str = ""  # the object's name; with no `member`, this call makes it
    member: str = ""
    returns: bool = True  # whether the test looks at the result

    def code(self, answer: str) -> str:
        """The call as a student would type it."""
        head = f"{self.model} = {answer}" if self.model else answer
        head = f"{self.model}.{self.member}" if self.member else head
        if self.args is None:
            return head
        parts = [*map(_literal, self.args), *(f"{k}={_literal(v)}" for k, v in self.kwargs.items())]
        joint = ", " if sum(map(len, parts)) < 70 else ",\n" + " " * (len(head) + 1)
        return f"{head}({joint.join(parts)})"


def transcript(answer: str, calls: list[Call]) -> str:
    """The last call's code, after the calls that made and fitted objects."""
    setup = [call for call in calls[:-1] if not call.returns]
    return "\n".join(call.code(answer) for call in [*setup[-6:], *calls[-1:]])


def _literal(value: Any) -> str:
    text = write_out(to_plain(value), digits=12)
    return f"np.array({text})" if isinstance(value, np.ndarray) else text

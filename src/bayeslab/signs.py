"""For authors: signs of a mistake that are not one value.

A wrong answer's own result is its mistake's sign, and needs no statement. Use these where a mistake
can give many results, as in ``ex.example(..., signs={"order": signs.reordered()})``. A plain value
or an exception class is a sign too, and a tuple lists alternatives.

Where there is an argument ``at``, it picks a part of the result: ``at=(1, 0)`` is ``result[1][0]``.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from bayeslab.checking.plain import same, shape_of, to_plain

Place = int | tuple[int, ...]
RTOL, ATOL = 1e-4, 1e-9  # so that an author may type five digits


@dataclass(frozen=True)
class Sign:
    """Plain data, which can be given to students."""

    kind: str
    detail: Any = None
    at: tuple[int, ...] = ()

    def shows(self, got: Any, expected: Any) -> bool:
        """Whether a wrong result, as plain data of any shape, has this sign."""
        if self.kind == "all":
            return all(sign.shows(got, expected) for sign in self.detail)
        with suppress(Exception), np.errstate(all="ignore"):
            for index in self.at:
                got, expected = got[index], expected[index] if self.kind in COMPARING else None
            return bool(TESTS[self.kind](got, expected, self.detail))
        return False


def value(result: Any, at: Place = ()) -> Sign:
    """The result, or its part `at`, is this one, to about four digits."""
    return Sign("value", to_plain(result), _place(at))


def raises(error: type[BaseException]) -> Sign:
    """The answer raises this error, or a subclass of it."""
    return Sign("raises", error.__name__)


def shape(*sizes: int | None, at: Place = ()) -> Sign:
    """The result has this shape. None is any size, and no sizes at all is a single value."""
    return Sign("shape", list(sizes), _place(at))


def other_shape(at: Place = ()) -> Sign:
    """The result has any shape but the right one."""
    return Sign("other-shape", None, _place(at))


def between(low: float, high: float, at: Place = ()) -> Sign:
    """Every number in the result lies in this range, with its ends."""
    return Sign("between", [low, high], _place(at))


def nan(at: Place = ()) -> Sign:
    """The result holds a nan."""
    return Sign("nan", None, _place(at))


def not_finite(at: Place = ()) -> Sign:
    """The result holds a nan or an infinity."""
    return Sign("not-finite", None, _place(at))


def sums_to(total: float, axis: int | None = None) -> Sign:
    """The result's sum, or each of its sums along `axis`, is `total`."""
    return Sign("sums-to", [total, axis])


def reordered() -> Sign:
    """The result has the right items in another order."""
    return Sign("reordered")


def rounded() -> Sign:
    """The result is the right one, rounded to between one and six decimals."""
    return Sign("rounded")


def shifted(at: Place = (), diagonal: bool = False) -> Sign:
    """The result is the right one plus a constant: everywhere, or only on each matrix's diagonal."""
    return Sign("shifted", diagonal, _place(at))


def scaled(at: Place = ()) -> Sign:
    """The result is the right one times a positive constant."""
    return Sign("scaled", None, _place(at))


def anything() -> Sign:
    """Any wrong result. Use it on an example that only one mistake can fail, after easier ones."""
    return Sign("anything")


def all_of(*signs: Sign) -> Sign:
    """The result has each of these signs."""
    return Sign("all", list(signs))


def _place(at: Place) -> tuple[int, ...]:
    return (at,) if isinstance(at, int) else tuple(at)


def _has_shape(got: Any, _: Any, sizes: list[int | None]) -> bool:
    found = shape_of(got)
    return got is not None and all(size in (None, n) for size, n in zip(sizes, found, strict=True))


def _is_rounded(got: Any, expected: Any, _: Any) -> bool:
    return any(same(got, np.round(expected, digits).tolist(), 1e-12, 0) for digits in range(1, 7))


def _is_shifted(got: Any, expected: Any, diagonal: bool) -> bool:
    extra = np.subtract(got, expected)
    pattern = np.eye(extra.shape[-1]) if diagonal else 1
    alike = np.shape(got) == np.shape(expected) and np.allclose(
        extra, extra.flat[0] * pattern, 0, 1e-5
    )
    return alike and extra.size > 1 and extra.flat[0] != 0


def _is_scaled(got: Any, expected: Any, _: Any) -> bool:
    factor = np.abs(got).sum() / np.abs(expected).sum()
    alike = np.size(got) > 1 and same(got, (factor * np.array(expected)).tolist(), RTOL, ATOL)
    return alike and factor > 0 and not np.isclose(factor, 1, 1e-7, 0)


COMPARING = ("other-shape", "shifted", "scaled")  # these need the same part of the right result
TESTS: dict[str, Callable[[Any, Any, Any], Any]] = {
    "value": lambda got, _, result: same(got, result, RTOL, ATOL),
    "raises": lambda *_: False,
    "shape": _has_shape,
    "other-shape": lambda got, expected, _: got is not None and shape_of(got) != shape_of(expected),
    "between": lambda got, _, ends: np.all((ends[0] <= np.array(got)) & (np.array(got) <= ends[1])),
    "nan": lambda got, *_: np.isnan(got).any(),
    "not-finite": lambda got, *_: not np.isfinite(got).all(),
    "sums-to": lambda got, _, wanted: np.allclose(np.sum(got, axis=wanted[1]), wanted[0]),
    "reordered": lambda got, expected, _: same(sorted(got), sorted(expected)),
    "rounded": _is_rounded,
    "shifted": _is_shifted,
    "scaled": _is_scaled,
    "anything": lambda got, *_: got is not None,
}

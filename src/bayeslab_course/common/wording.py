"""Counts and lists in messages."""

from collections.abc import Iterable


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def some(items: Iterable[str], most: int = 20) -> str:
    names = list(items)
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if names[most:] else "")

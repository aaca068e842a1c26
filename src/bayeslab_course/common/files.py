"""Writing files so that a crash leaves the old content or the new, never a part."""

from pathlib import Path
from uuid import uuid4


def write_atomically(path: Path, content: str | bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid4().hex[:12]}.partial")
    try:
        partial.write_bytes(
            content.encode("utf-8", "replace") if isinstance(content, str) else content
        )
        try:
            partial.replace(path)
        except PermissionError:
            # nbgrader leaves files read-only, and Windows will not replace those.
            path.chmod(0o644)
            partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)

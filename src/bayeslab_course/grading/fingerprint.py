"""What a grade depends on, apart from the submission and the assignment."""

import hashlib
from functools import cache
from pathlib import Path

import bayeslab
from bayeslab.locations import SMALL_SETS

JUDGING_PARTS = ("intake", "judge", "sandbox")


@cache
def grader_digest() -> str:
    """Of the code that judges, and of the data sets that come with it."""
    ours = Path(__file__).parents[1]
    folders = [Path(bayeslab.__file__).parent, *(ours / part for part in JUDGING_PARTS)]
    code = [path for folder in folders for path in folder.rglob("*.py")]
    data = [path for path in SMALL_SETS.rglob("[!.]*") if path.is_file() and path.suffix != ".md"]
    # Git may change line ends, and the order of files differs between systems.
    each = sorted(
        hashlib.sha256(p.read_bytes().replace(b"\r\n", b"\n")).digest() for p in code + data
    )
    return hashlib.sha256(b"".join(each)).hexdigest()[:16]

"""Writes what a kernel said into notebook cells, so that nbgrader reads the right mark from them."""

import re
from typing import Any

from nbformat import NotebookNode, from_dict

from bayeslab.checking import RECEIPT
from bayeslab_course.sandbox.client import Reply
from bayeslab_course.sandbox.policy import PRINTED_CHARACTERS

STOPPED = "Stopped"
BASE64 = re.compile(r"[A-Za-z0-9+/=\n]+")


def cell_outputs(reply: Reply | None, stopped: str | None, test: str | None) -> list[NotebookNode]:
    """`test` is the cell's source if it is a test."""
    if stopped or reply is None:
        return [_error(STOPPED, stopped, [f"{STOPPED}: {stopped}"])] if stopped else []
    outputs = [_harmless(output) for output in reply.outputs]
    if reply.error:
        lines = reply.error.get("traceback")
        outputs.append(_error(reply.error.get("ename"), reply.error.get("evalue"), lines))
    elif test and "hidden_test(" in test and receipt(outputs).get("passed") is not True:
        cause = "The test did not run to its end."
        outputs.append(_error(STOPPED, cause, [cause]))
    return outputs


def receipt(outputs: list[NotebookNode]) -> dict[str, Any]:
    found = [output.data[RECEIPT] for output in outputs if RECEIPT in output.get("data", {})]
    return found[-1] if found else {}


def _harmless(output: dict[str, Any]) -> NotebookNode:
    """Keep text and PNG only, since markers open these notebooks in their browser.

    Nothing stays on stderr or as a cell's value: nbgrader would read either as a score.
    """
    if output["output_type"] == "stream":
        return from_dict(
            {"output_type": "stream", "name": "stdout", "text": _cut(output.get("text"))}
        )
    sent = output["data"] if isinstance(output.get("data"), dict) else {}
    data: dict[str, Any] = {}
    if isinstance(image := sent.get("image/png"), str) and BASE64.fullmatch(image):
        data["image/png"] = image
    data["text/plain"] = _cut(sent.get("text/plain", ""))
    if isinstance(sent.get(RECEIPT), dict):
        data[RECEIPT] = sent[RECEIPT]
    return from_dict({"output_type": "display_data", "data": data, "metadata": {}})


def _error(name: object, value: object, lines: object) -> NotebookNode:
    text = "\n".join(map(str, lines)) if isinstance(lines, list) else ""
    fields = {"ename": _cut(name), "evalue": _cut(value), "traceback": _cut(text).split("\n")}
    return from_dict({"output_type": "error", **fields})


def _cut(value: object) -> str:
    return str(value)[: PRINTED_CHARACTERS + 100]

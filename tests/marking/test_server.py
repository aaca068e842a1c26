"""Only the page that `bayeslab mark` opened can read or write a mark."""

import json
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from marking_class import TIME, grade_of


@pytest.fixture
def ask(serve):
    address = urlsplit(serve())

    right = address.query.removeprefix("token=")

    def send(path, body=None, token=right, **headers):
        connection = HTTPConnection(address.netloc)
        path += f"?token={token}" if path == "/" else ""
        headers = {"X-Token": token, **headers}
        connection.request("POST" if body else "GET", path, body and json.dumps(body), headers)
        reply = connection.getresponse()
        return reply.status, reply.read().decode()

    return send


def change(ledger, **mark):
    grade = grade_of(ledger, "s01")
    return {"id": grade.id, "seen": ledger.describe(grade)["version"], "mark": mark, "time": TIME}


@pytest.mark.parametrize(
    "stranger",
    [
        {"token": ""},
        {"token": "wrong"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Host": "other.test"},
    ],
)
def test_a_stranger_gets_nothing(ask, ledger, stranger):
    key = grade_of(ledger, "s01").id
    requests = [
        ("/",),
        (f"/work/{key}",),
        (f"/name/{key}",),
        ("/figures",),
        ("/mark", change(ledger, score=1)),
    ]
    assert {ask(*request, **stranger)[0] for request in requests} <= {400, 403}
    assert grade_of(ledger, "s01").manual is None
    assert {ask(*request)[0] for request in requests} == {200}
    assert grade_of(ledger, "s01").manual == 1


def test_a_mark_that_cannot_be_right_is_refused(ask, ledger):
    for mark in (
        {"score": 3.5},
        {"score": -1},
        {"score": "2"},
        {"score": float("nan")},
        {"extra": 99},
        {"other": 1},
    ):
        assert ask("/mark", change(ledger, **mark))[0] == 400
    assert grade_of(ledger, "s01").revision is None

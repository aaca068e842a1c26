"""A small Canvas, after its REST documentation, with a file store on another port and faults on request."""

import threading
import time
from collections import defaultdict
from contextlib import contextmanager
from itertools import count

from flask import Flask, jsonify, redirect, request
from werkzeug.serving import make_server

TOKEN = "7~secretsecret"
BASE = "/api/v1/courses/12"
WORK = f"{BASE}/assignments/345/submissions"


class Canvas:
    def __init__(self):
        self.assignment = {
            "id": 345,
            "course_id": 12,
            "name": "Bayes' theorem",
            "points_possible": 20,
        }
        self.assignment |= {"due_at": "2026-01-28T17:00:00Z", "grading_type": "points"}
        self.users, self.submissions, self.files, self.late_policy = [], {}, {}, None
        # (method, end of the path): what goes wrong with each next call
        self.faults, self.calls, self.leaked = defaultdict(list), [], False
        self._numbers = count(5000)

    def enrol(self, student, number):
        self.users.append({"id": number, "name": f"Student {student}", "login_id": student})
        self.submissions[number] = {
            "user_id": number,
            "assignment_id": 345,
            "submission_comments": [],
        }
        self.submissions[number] |= {"score": None, "entered_score": None, "submitted_at": None}
        self.submissions[number] |= {
            "cached_due_date": self.assignment["due_at"],
            "group": {"id": None},
        }

    def hand_in(self, users, content, when="2026-01-27T10:00:00Z"):
        self.files[number := next(self._numbers)] = content
        file = {"id": number, "display_name": "hw.ipynb", "size": len(content)}
        for user in users:
            self.submissions[user] |= {
                "submitted_at": when,
                "group": {"id": users[0] if users[1:] else None},
            }
            self.submissions[user]["attachments"] = [
                file | {"url": f"{self.site}/files/{number}/download"}
            ]

    def grades(self):
        return {
            user: each["score"]
            for user, each in self.submissions.items()
            if each["score"] is not None
        }

    def comments(self, user):
        found = self.submissions[user]["submission_comments"]
        return [b"".join(self.files[number] for number in each["files"]).decode() for each in found]

    def _api(self):
        app = Flask("canvas")

        @app.before_request
        def guard():
            self.calls.append((request.method, request.path))
            if request.headers.get("Authorization") != f"Bearer {TOKEN}":
                said = {
                    "errors": [
                        {"message": f"Invalid access token {request.headers.get('Authorization')}"}
                    ]
                }
                return jsonify(said), 401, {"WWW-Authenticate": 'Bearer realm="canvas-lms"'}
            waiting = next(
                (
                    f
                    for (m, end), f in self.faults.items()
                    if m == request.method and request.path.endswith(end) and f
                ),
                None,
            )
            request.fault = fault = waiting.pop(0) if waiting else None
            if fault == "slow":
                time.sleep(1)
            return {
                429: ("", 429),
                403: ("403 Forbidden (Rate Limit Exceeded)", 403),
                401: (jsonify(status="unauthorized"), 401),
                502: ("Bad gateway", 502),
                "page": "<html>Sign in</html>",
            }.get(fault)

        @app.after_request
        def lose_the_reply(response):
            fault = getattr(request, "fault", None)
            time.sleep(1 if fault == "done, but slow" else 0)
            response.status_code = 504 if fault == "done, but 504" else response.status_code
            return response

        def paged(items):
            page, size = (
                int(request.args.get("page", 1)),
                min(int(request.args.get("per_page", 10)), 10),
            )
            query = "&".join(f"{k}={v}" for k, v in request.args.items(multi=True) if k != "page")
            links = [f'<{request.base_url}?{query}&page={page}>; rel="current"']
            links += [f'<{request.base_url}?{query}&page={page + 1}>; rel="next"'] * (
                page * size < len(items)
            )
            return jsonify(items[(page - 1) * size : page * size]), {"Link": ",".join(links)}

        @app.get(f"{BASE}/users")
        @app.get(f"{BASE}/search_users")
        def users():
            return paged(self.users)

        @app.get(f"{BASE}/assignments")
        def assignments():
            return paged([{"id": 1, "name": "Essay"}, self.assignment])

        @app.get(f"{BASE}/assignments/345")
        def assignment():
            return self.assignment

        @app.get(f"{BASE}/late_policy")
        def late_policy():
            return {"late_policy": self.late_policy} if self.late_policy else ({}, 404)

        @app.get(WORK)
        def submissions():
            left_out = {"group", "submission_comments"} - set(request.args.getlist("include[]"))
            return paged(
                [
                    {k: v for k, v in s.items() if k not in left_out}
                    for s in self.submissions.values()
                ]
            )

        @app.get("/files/<int:number>/download")
        def download(number):
            return redirect(f"{self.store}/{number}")

        @app.post(f"{WORK}/<int:user>/comments/files")
        def begin_upload(user):
            return {
                "upload_url": f"{self.store}/",
                "upload_params": {"key": f"for/{user}", "policy": "a+b="},
            }

        @app.put(f"{WORK}/<int:user>")
        def edit(user):
            own, form = self.submissions[user], request.form
            group = [
                s
                for s in self.submissions.values()
                if s is own or (own["group"]["id"] and s["group"] == own["group"])
            ]
            for each in (
                [own] if self.assignment.get("grade_group_students_individually") else group
            ):
                if "submission[posted_grade]" in form:
                    each["score"] = each["entered_score"] = float(form["submission[posted_grade]"])
            for each in group if form.get("comment[group_comment]") == "true" else [own]:
                if "comment[text_comment]" in form:
                    files = form.getlist("comment[file_ids][]", type=int)
                    each["submission_comments"].append(
                        {"author_id": 1, "comment": form["comment[text_comment]"], "files": files}
                    )
            return own

        return app

    def _store(self):
        app = Flask("store")

        @app.before_request
        def watch():
            self.leaked |= "Authorization" in request.headers

        @app.get("/<int:number>")
        def fetch(number):
            return self.files.get(number) or ("", 404)

        @app.post("/")
        def upload():
            body = request.get_data()
            if request.form.get("policy") != "a+b=" or body.index(b'name="file"') < body.index(
                b'name="policy"'
            ):
                return "", 400
            self.files[number := next(self._numbers)] = request.files["file"].read()
            return {"id": number, "url": f"{self.site}/files/{number}/download"}, 201

        return app

    @contextmanager
    def running(self):
        servers = [
            make_server("127.0.0.1", 0, app, threaded=True) for app in (self._api(), self._store())
        ]
        self.site, self.store = (f"http://127.0.0.1:{server.port}" for server in servers)
        for server in servers:
            threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield self
        finally:
            for server in servers:
                server.shutdown()

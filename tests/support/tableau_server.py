"""A server on this computer that follows Tableau's documented REST API."""

import json
import re
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread
from urllib.parse import parse_qs, urlsplit

from support.exchange import tableau_reply, tableau_schedule

SECRET = "s3cret<&>"


def error(status, code, summary):
    return status, f'<error code="{code}"><summary>{summary}</summary></error>'


class TableauServer(ThreadingHTTPServer):
    def __init__(self, count=3):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.count, self.is_cloud = count, False
        self.token, self.sign_ins, self.uses = None, 0, 0
        self.token_lasts = 10**9  # Requests.
        self.hangs_on = self.redirects_to = None
        self.seen = []
        self.closing = Event()

    def __enter__(self):
        Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def schedule(self, number):
        return tableau_schedule("Daily", f'start="{number % 24:02}:00:00"', name=f"S{number}")

    def answer(self, method, path, query, token, body):
        if path == "/api/2.4/serverinfo":
            return 200, "<serverInfo><restApiVersion>3.24</restApiVersion></serverInfo>"
        path = path.removeprefix("/api/3.24/")
        if (method, path) == ("POST", "auth/signin"):
            return self.sign_in(json.loads(body)["credentials"])
        self.uses += 1
        if token is None or token != self.token or self.uses > self.token_lasts:
            return error(401, "401002", "Unauthorized Access")
        if (method, path) == ("POST", "auth/signout"):
            self.token = None
            return 204, ""
        if self.is_cloud:
            return self.of_cloud(path, query)
        if path == "schedules":
            line = '<schedule id="id-S{0}" name="S{0}" frequency="Daily"/>'
            return self.page("schedules", [line.format(n) for n in range(self.count)], query)
        if found := re.fullmatch(r"schedules/id-S(\d+)", path):
            return 200, self.schedule(int(found[1]))
        return error(404, "404000", "Resource Not Found")

    def sign_in(self, credentials):
        expected = {"personalAccessTokenName": "analyst", "personalAccessTokenSecret": SECRET}
        if credentials != expected | {"site": {"contentUrl": "sales"}}:
            return error(401, "401001", "Signin Error")
        self.sign_ins += 1
        self.token, self.uses = f"token-{self.sign_ins}", 0
        return 200, f'<credentials token="{self.token}"><site id="site-1"/></credentials>'

    def of_cloud(self, path, query):
        nameless = re.sub(r'id="\S+" name="\S+"', "", self.schedule(6))
        if path == "sites/site-1/tasks/extractRefreshes":
            refresh = f'<extractRefresh id="r">{nameless}<workbook id="w"/></extractRefresh>'
            return 200, f"<tasks><task>{refresh}</task></tasks>"
        if path == "sites/site-1/subscriptions":
            mailed = f'<subscription id="s" subject="Weekly sales">{nameless}</subscription>'
            return self.page("subscriptions", [mailed], query)
        return error(403, "403004", "Forbidden")

    def page(self, tag, items, query):
        size, number = (int(query[key][0]) for key in ("pageSize", "pageNumber"))
        if not 1 <= size <= 1000 or number < 1 or (number - 1) * size > len(items):
            return error(400, "400006", "Invalid page")
        return 200, (
            f'<pagination pageNumber="{number}" pageSize="{size}" totalAvailable="{len(items)}"/>'
            f"<{tag}>{''.join(items[(number - 1) * size : number * size])}</{tag}>"
        )


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, url = self.server, urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        server.seen.append(self.path)
        if server.hangs_on and url.path.endswith(server.hangs_on):
            server.closing.wait()
            return
        token = self.headers.get("X-Tableau-Auth")
        status, inside = server.answer(self.command, url.path, parse_qs(url.query), token, body)
        self.send_response(307 if server.redirects_to else status)
        if server.redirects_to:
            self.send_header("Location", server.redirects_to)
        self.end_headers()
        self.wfile.write((inside and tableau_reply(inside)).encode())

    do_POST = do_GET

    def log_message(self, *arguments):
        pass

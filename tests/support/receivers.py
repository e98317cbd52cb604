"""A mail server and a webhook, on loopback."""

import json
from contextlib import contextmanager
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from .servers import LOOPBACK


@contextmanager
def mail_server(port, password=None):
    """Gives the list that gets each message."""
    messages = []

    class Handler:
        async def handle_DATA(self, server, session, envelope):
            messages.append(message_from_bytes(envelope.content, policy=policy.default))
            return "250 OK"

    def check(server, session, envelope, mechanism, login):
        return AuthResult(success=login.password.decode() == password, handled=False)

    options = {"authenticator": check, "auth_require_tls": False} if password else {}
    controller = Controller(Handler(), LOOPBACK, port, server_hostname="localhost", **options)
    controller.start()
    try:
        yield messages
    finally:
        controller.stop()


@contextmanager
def webhook(port):
    """Gives the list that gets each call's path and JSON."""
    calls = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            calls.append((self.path, json.loads(body)))
            self.send_response(200)
            self.end_headers()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer((LOOPBACK, port), Handler) as server:
        Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield calls
        server.shutdown()

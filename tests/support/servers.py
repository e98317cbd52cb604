"""Real servers on loopback. Each is installed into the cache when it is first wanted."""

import os
import shutil
import socket
import subprocess
from base64 import b64encode
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

from . import eventually
from .installs import from_npm, from_pypi

LOOPBACK = "127.0.0.1"
AZURE_KEY = b64encode(b"only for the tests").decode()


def free_port():
    with socket.create_server((LOOPBACK, 0)) as holder:
        return holder.getsockname()[1]


def _answers(port):
    with socket.socket() as line:
        return line.connect_ex((LOOPBACK, port)) == 0


@contextmanager
def serving(port, folder, *command, **variables):
    log = folder / "server.log"
    with log.open("w") as output:
        process = subprocess.Popen(
            list(map(str, command)),
            cwd=folder,
            env=os.environ | variables,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
    try:
        eventually(lambda: process.poll() is not None or _answers(port), 180)
        assert process.poll() is None, log.read_text()
        yield port
    finally:
        process.kill()
        process.wait()


def moto(folder):
    program, port = from_pypi("moto_server", "moto[s3,server]"), free_port()
    return serving(port, folder, program, "-H", LOOPBACK, "-p", port)


def azurite(folder):
    program, port = from_npm("azurite-blob", "azurite"), free_port()
    options = "--inMemoryPersistence", "--disableTelemetry", "--skipApiVersionCheck", "--silent"
    command = *program, "--blobHost", LOOPBACK, "--blobPort", port, *options
    return serving(port, folder, *command, AZURITE_ACCOUNTS=f"tickwell:{AZURE_KEY}")


def gcs_emulator(folder):
    # It needs pkg_resources, which later versions of setuptools lack.
    program = from_pypi("gcp-storage-emulator", "gcp-storage-emulator", "setuptools<81")
    port = free_port()
    return serving(port, folder, program, "start", "-H", LOOPBACK, "--port", port, "--in-memory")


def make_key(path):
    """Return its fingerprint, as OpenSSH prints it."""
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", path], check=True)
    return subprocess.check_output(["ssh-keygen", "-lf", path], text=True).split()[1]


def openssh(folder, host_key, user_key, port):
    if os.geteuid() == 0:
        Path("/run/sshd").mkdir(exist_ok=True)
    options = (
        f"ListenAddress={LOOPBACK}:{port}",
        f"AuthorizedKeysFile={user_key}.pub",
        "PasswordAuthentication=no",
        "KbdInteractiveAuthentication=no",
        "StrictModes=no",
        "PidFile=none",
        "Subsystem=sftp internal-sftp",
    )
    program = shutil.which("sshd") or "/usr/sbin/sshd"
    flags = (word for option in options for word in ("-o", option))
    return serving(port, folder, program, "-De", "-f", os.devnull, "-h", host_key, *flags)


@contextmanager
def silent_server():
    """It takes calls and never says a word."""
    with socket.create_server((LOOPBACK, 0)) as server:
        yield server


@contextmanager
def refusing_server():
    """It answers as a store does once a key is withdrawn."""

    class Refusing(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(403)
            self.end_headers()

        do_HEAD = do_GET

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer((LOOPBACK, 0), Refusing) as server:
        Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server.server_port
        server.shutdown()

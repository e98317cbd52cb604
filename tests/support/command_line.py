"""The real `tickwell` command, in processes of its own."""

import json
import subprocess
import sys

TICKWELL = [sys.executable, "-P", "-m", "tickwell.ui"]


class CommandLine:
    def __init__(self, folder, program=TICKWELL):
        self.folder, self.program = folder, program
        self.started = []

    def __enter__(self):
        return self

    def __exit__(self, *error):
        for process in self.started:
            process.kill()
            process.wait()
            process.stdout.close()

    def __call__(self, *arguments, status=0, **options):
        """Run a command to its end, and check its exit status."""
        done = subprocess.run(
            [*self.program, *map(str, arguments)],
            cwd=self.folder,
            capture_output=True,
            encoding="utf-8",
            timeout=300,
            **({"stdin": subprocess.DEVNULL} if "input" not in options else {}) | options,
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done

    def json(self, *arguments):
        return json.loads(self(*arguments, "--json").stdout)

    def load(self, text, *arguments, **options):
        """Import TOML, from a file in the test's folder."""
        (self.folder / "workflows.toml").write_text(text, encoding="utf-8")
        return self("import", "workflows.toml", *arguments, **options)

    def start(self, *arguments, before=(), **options):
        """Leave a command going. It is killed when the test ends."""
        process = subprocess.Popen(
            [*before, *self.program, *map(str, arguments)],
            cwd=self.folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            **options,
        )
        self.started.append(process)
        return process

    def serve(self, **options):
        process = self.start("serve", **options)
        line = process.stdout.readline()
        assert "ready" in line, line
        return process

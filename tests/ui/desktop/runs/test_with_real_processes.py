import psutil

from support.definitions import python, workflow
from support.gui import answer_with, click, find, settle, wait_for, words_in
from support.runs_page import dialog, in_view
from support.world import load
from tickwell.app.exchange.own_file import read_toml
from tickwell.ui.desktop.runs.starting import start_run
from tickwell.ui.desktop.runs.trial import start_trial


def start(window, store, text):
    load(store, text)
    start_run(window.backend, window, window, 1)
    wait_for(window.toast.isVisible)
    click(window.toast, "Show")
    page = window.page("runs")
    return page, page.details.jobs.output.view


def try_out(window, tmp_path, job, failed=None):
    draft = read_toml(workflow(job=job), tmp_path, "Europe/Berlin").items[0].definition
    start_trial(window.backend, window, window, draft, failed=failed)


def test_from_the_error_line_to_a_successful_rerun(live_window, store, tmp_path):
    source = tmp_path / "orders.csv"
    code = f"print('loading', flush=True); print(open({str(source)!r}).read())"
    page, log = start(live_window, store, workflow(job=python(code)))
    wait_for(lambda: "✕ Failed: FileNotFoundError" in words_in(page))
    wait_for(lambda: "orders.csv" in in_view(log)[-1])
    source.write_text("48,211 rows")
    click(page, "Run again")
    wait_for(lambda: "48,211 rows" in in_view(log))
    wait_for(lambda: "Run 2 · ✓ Succeeded" in words_in(page))
    assert store.history.attention_count() == 0


def test_a_job_that_prints_bytes_without_end_can_be_watched_and_stopped(live_window, store):
    code = "import os, time\nwhile True: os.write(1, os.urandom(100_000)); time.sleep(0.01)"
    page, log = start(live_window, store, workflow(job=python(code)))
    wait_for(lambda: log.piece.size > 2_000_000)
    assert len(log.toPlainText()) < 70_000
    answer_with("Stop")
    click(page, "Stop")
    wait_for(lambda: "■ Aborted: Stopped by hand" in words_in(page))


def test_a_secret_is_masked_while_its_job_is_still_going(live_window, store, monkeypatch):
    monkeypatch.setenv("REAL_KEY", "hunter22")
    connection = '[[connections]]\nname = "db"\nproduction.secrets_from_env.KEY = "REAL_KEY"\n'
    code = "import os, time; print('key', os.environ['KEY'], '.', flush=True); time.sleep(600)"
    job = f'{python(code)}\nconnections = ["db"]'
    page, log = start(live_window, store, connection + workflow(job=job))
    assert wait_for(lambda: log.toPlainText().endswith(".") and in_view(log)) == ["key ******** ."]
    answer_with("Stop")
    click(page, "Stop")
    wait_for(lambda: "■ Aborted" in words_in(page))


def test_a_test_run_shows_its_output_as_it_comes(live_window, store, tmp_path):
    gate = tmp_path / "go"
    waiting = f"while not os.path.exists({str(gate)!r}): time.sleep(0.02)"
    code = f"import os, time\nprint('one', flush=True)\n{waiting}\nprint('two')"
    try_out(live_window, tmp_path, python(code))
    trial = dialog(live_window.backend)
    log = trial.jobs.output.view
    wait_for(lambda: in_view(log) == ["one"])
    assert "Running" in words_in(trial)
    gate.touch()
    wait_for(lambda: in_view(log) == ["one", "two"] and "✓ Succeeded in" in words_in(trial))
    click(trial, "Run again")
    wait_for(lambda: trial.run.id == 2 and trial.run.status == "succeeded")
    click(trial, "Close")
    assert store.workflows.count() == 0
    live_window.show_runs()
    settle(live_window.backend)
    assert find(live_window, "Run again")


def test_closing_a_test_run_ends_its_process(live_window, store, tmp_path):
    try_out(live_window, tmp_path, python("import time; time.sleep(600)"))
    trial = dialog(live_window.backend)
    pid = wait_for(lambda: [a.pid for job in trial.run.jobs for a in job.attempts if a.pid])[0]
    click(trial, "Stop and close")
    wait_for(lambda: store.runs.get(1).status == "aborted")
    assert not psutil.pid_exists(pid)


def test_a_draft_that_cannot_be_tried_is_handed_back(window, tmp_path):
    refusals = []
    try_out(window, tmp_path, 'command = ["echo", "${nothing}"]', refusals.append)
    settle(window.backend)
    assert "nothing" in str(refusals[0])

"""Short ways to write a workflow in TOML."""

import json
import sys

DAILY_AT_9 = '{ unit = "day", start = "09:00" }'
NIGHTLY = '{ unit = "day", start = "02:00" }'
HOURLY = '{ unit = "hour" }'
EVERY_MINUTE = '{ unit = "minute" }'


def workflow(schedule=DAILY_AT_9, name="Report", *, top="", job="", trigger="", jobs=None):
    """One that needs no first run. `top`, `job` and `trigger` are more lines for each table."""
    first_run = "" if "first_run_by_hand" in top else "first_run_by_hand = false"
    tables = "".join(
        f'[[workflows.jobs]]\nname = "{job_name}"\n'
        + ("" if "command =" in lines or "shell =" in lines else 'command = ["true"]\n')
        + f"{lines}\n"
        for job_name, lines in (jobs or {"main": job}).items()
    )
    triggers = f"[[workflows.triggers]]\nschedule = {schedule}\n{trigger}\n" if schedule else ""
    return f'[[workflows]]\nname = "{name}"\n{first_run}\n{top}\n{tables}{triggers}'


def python(code):
    """A job's line that runs this code."""
    return f"command = {json.dumps([sys.executable, '-I', '-S', '-c', code])}"

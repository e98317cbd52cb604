"""Tickwell's timetable and operator for Apache Airflow 3. This file goes in the plugins folder."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

import msgspec
import pendulum
from airflow.plugins_manager import AirflowPlugin
from airflow.sdk import BaseOperator
from airflow.timetables.base import DagRunInfo, DataInterval, TimeRestriction, Timetable

from tickwell.app.exchange.airflow.plan import Plan, carry_out
from tickwell.app.exchange.airflow.timing import Firings


class TickwellTimetable(Timetable):
    def __init__(self, firings: Firings) -> None:
        self.firings = firings
        self.description = firings.words

    @property
    def summary(self) -> str:
        return self.firings.words

    def serialize(self) -> dict[str, Any]:
        return {"firings": msgspec.json.encode(self.firings).decode()}

    @classmethod
    def deserialize(cls, data: dict[str, Any]) -> Timetable:
        return cls(msgspec.json.decode(data["firings"], type=Firings))

    def infer_manual_data_interval(self, *, run_after: pendulum.DateTime) -> DataInterval:
        return DataInterval.exact(run_after)

    def next_dagrun_info(
        self, *, last_automated_data_interval: DataInterval | None, restriction: TimeRestriction
    ) -> DagRunInfo | None:
        last = last_automated_data_interval and last_automated_data_interval.end
        at = self.firings.next_run(
            last, restriction.earliest, datetime.now(UTC), catch_up=restriction.catchup
        )
        if at is None or (restriction.latest and at > restriction.latest):
            return None
        return DagRunInfo.exact(pendulum.instance(at))


class TickwellJob(BaseOperator):
    """Runs one job of a plan as Tickwell would. Nothing in the job is read as a template."""

    def __init__(self, *, plan: Plan, job: str, instance: str = "", **options: Any) -> None:
        super().__init__(**options)
        self.plan, self.job, self.instance = plan, job, instance

    def execute(self, context: Mapping[str, Any]) -> None:
        at = context.get("logical_date") or context["dag_run"].run_after
        asked, attempt = dict(context["params"]), context["ti"].try_number
        order = self.plan.order(self.job, self.instance, at, asked, attempt)
        if order is None:
            self.log.info("Not run: none of this job's frequencies matches the date.")
            return
        outcome = carry_out(order, lambda line: self.log.info("%s", line))
        if outcome.kind != "succeeded":
            raise RuntimeError(outcome.error)


class TickwellPlugin(AirflowPlugin):
    name = "tickwell"
    timetables = [TickwellTimetable]

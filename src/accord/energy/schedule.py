"""The result of sharing a connection, as JSON and as files."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from accord.core.errors import InputError
from accord.core.events import to_json
from accord.core.files import StrPath, write_text
from accord.energy import findings, sheets, words
from accord.energy.comparison import share_removed
from accord.energy.day import Day
from accord.energy.loads import USES
from accord.energy.loads.dates import DAY, MINUTE
from accord.energy.moves import moves
from accord.energy.totals import Totals, record
from accord.energy.trading import Meeting
from accord.energy.verdict import Verdict
from accord.games.result import Result

REPORT = "report.html"

_IN_EVERY_REPORT = b"How the files were read</"


class Schedule:
    """What `share` returns. docs/reference/energy.md lists the keys of `to_dict`."""

    def __init__(
        self,
        verdict: Verdict,
        day: Day,
        totals: Totals | None,
        title: str | None,
        notes: list[str],
        inputs: Sequence[Path],
    ) -> None:
        self._verdict, self._day, self._totals = verdict, day, totals
        self._title, self._notes, self._inputs = title, notes, inputs
        self._days_verdict = Verdict(verdict.campus, day.terms, [day.loads.number])

    @property
    def negotiations(self) -> list[Result]:
        """Those of the day shown, in order."""
        return [meeting.result for meeting in self._day.trading.meetings if meeting.result]

    @property
    def negotiation(self) -> Result | None:
        """The first, or None if no buildings had reason to meet."""
        return next(iter(self.negotiations), None)

    def to_dict(self) -> dict[str, Any]:
        return self._summary(self._totals)

    def _summary(self, totals: Totals | None) -> dict[str, Any]:
        day, verdict, today = self._day, self._verdict, self._days_verdict
        names, by_period = list(day.loads.names), day.connection.by_period
        before, after = day.comparison.standing_rights, day.comparison.negotiated
        mediated = day.unmet(day.mediation.held_kwh)
        sentences = [findings.headline(verdict), *findings.verdict_sentences(verdict)]
        sharing = [*findings.sharing_sentences(self._span, day), findings.saving_sentence(verdict)]
        summary = {
            "title": self._title
            or (words.joined(names) if len(names) < 4 else f"{len(names)} buildings"),
            "verdict": {"fits": verdict.fits, "sentences": sentences, **verdict.to_json()},
            "suspect_readings": self._suspicions,
            "buildings": names,
            "day": day.loads.day,
            "interval_minutes": day.loads.minutes,
            "export_limit_kw": day.terms.export_limit_kw,
            "periods": _periods(day),
            "uses": USES,
            "spare": "pool" if day.terms.pools else "negotiate",
            "agents": day.talks.names,
            "protocol": day.terms.protocol,
            "outcome": day.trading.outcome,
            "rights_kwh": by_period(day.connection.rights_kwh),
            "pooled_kwh": by_period(day.pooling.held_kwh),
            "allocation_kwh": by_period(day.trading.held_kwh),
            "demand_kwh": day.connection.in_period @ day.demand.kwh,
            "served_kwh": day.connection.in_period @ day.after.served,
            "unmet_kwh": {"before": before, "after": after},
            "share_removed": share_removed(before.sum(), after.sum()),
            "settlement_kwh": day.settlement,
            "comparison": day.comparison,
            "share_of_optimum": day.comparison.share_of_optimum,
            "kwh_above_pools": day.kwh_above_pools,
            **today.to_json(),
            "above_limit": [_breach(today, at) for at in np.flatnonzero(today.above).tolist()],
            "mediator": {
                "allocation_kwh": by_period(day.mediation.held_kwh),
                "unmet_kwh": mediated,
                "share_removed": share_removed(before.sum(), mediated.sum()),
            },
            "negotiations": [
                _negotiation(number, meeting)
                for number, meetings in enumerate(day.trading.rounds, 1)
                for meeting in meetings
            ],
            "all_days": totals and totals.to_json(),
            "findings": [*sentences, *self._suspicions, *sharing],
            "moves": moves(day, names),
            "notes": self._notes,
        }
        return {key: _rounded(to_json(value)) for key, value in summary.items()}

    def write(self, folder: StrPath) -> tuple[Path, Path]:
        """Write `schedule.csv` and `report.html`, whose paths it returns, and the other sheets."""
        from accord.energy.report import report_page  # Matplotlib is slow to import.

        tables = sheets.sheets(self._verdict, self._day, self._span.records)
        for name, text in tables.items():
            self._check_replaceable(Path(folder, name), text.splitlines()[0].encode())
        self._check_replaceable(page := Path(folder, REPORT), _IN_EVERY_REPORT)
        html = report_page(self._verdict, self._day, self._span, self._summary(None))
        for name, text in tables.items():
            # With the byte-order mark, Excel reads names outside ASCII correctly.
            write_text(Path(folder, name), text, "utf-8-sig")
        return Path(folder, sheets.SCHEDULE), write_text(page, html)

    @cached_property
    def _span(self) -> Totals:
        """The days that the findings are about."""
        return self._totals or Totals(self._verdict, [record(self._day)], {})

    @cached_property
    def _suspicions(self) -> list[str]:
        return self._verdict.campus.suspicions()

    def _check_replaceable(self, path: Path, mark: bytes) -> None:
        """Only an earlier run's output may be replaced, and that holds the mark."""
        try:
            is_input = any(path.samefile(each) for each in self._inputs if each.exists())
            is_ours = mark in path.read_bytes()
        except OSError:
            return  # There is no such file, or writing will say what is wrong.
        if is_input or not is_ours:
            what = "one of the load files" if is_input else "not from an earlier run"
            raise InputError(f"{path} is {what}. Choose another folder with --out.")


def _periods(day: Day) -> list[dict[str, Any]]:
    connection, opening = day.connection, day.opening
    is_blind = opening and opening.table.notices is None
    chip_kwh = opening.table.chip_kwh if opening and is_blind else connection.set_chip_kwh
    return [
        {
            **vars(period),
            "limit_kw": day.terms.limit_kw[index % len(day.terms.limit_kw)],
            "pool_kwh": connection.by_period(connection.pool_kwh)[index],
            "chip_kwh": None if chip_kwh is None else chip_kwh[index],
        }
        for index, period in enumerate(day.terms.periods)
    ]


def _breach(verdict: Verdict, at: int) -> dict[str, Any]:
    hour, minute = divmod(int(verdict.starts[at]) % DAY // MINUTE, 60)
    return {
        "hour": hour,
        "minute": minute,
        "load_kw": verdict.load_kw[at],
        "limit_kw": verdict.limit_kw[at],
    }


def _negotiation(round_number: int, meeting: Meeting) -> dict[str, Any]:
    table = meeting.table
    to_first = table.moved(meeting.deal)[0] * table.chip_kwh
    transfers = [
        {
            "from": table.buildings[int(to_first[colour] > 0)],
            "to": table.buildings[int(to_first[colour] < 0)],
            "period": table.periods[colour],
            "kwh": abs(to_first[colour]),
        }
        for colour in np.flatnonzero(to_first)
    ]
    return {
        "round": round_number,
        "buildings": meeting.buildings,
        "outcome": meeting.result and meeting.result.outcome,
        "offers": meeting.result and len(meeting.result.offers),
        "credit": table.credit,
        "transfers": transfers,
    }


def _rounded(value: Any) -> Any:
    if isinstance(value, list):
        return [_rounded(item) for item in value]
    if isinstance(value, dict):
        return {key: _rounded(item) for key, item in value.items()}
    return round(value, sheets.DECIMALS) + 0.0 if isinstance(value, float) else value

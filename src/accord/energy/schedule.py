"""The result of sharing a connection, as JSON and as files."""

from pathlib import Path
from typing import Any

import numpy as np

from accord.api.negotiation import Result
from accord.core.errors import InputError
from accord.core.events import to_json
from accord.core.files import StrPath, write_text
from accord.energy import sheets, words
from accord.energy.comparison import share_removed
from accord.energy.day import Day
from accord.energy.loads import USES
from accord.energy.meeting import Meeting
from accord.energy.moves import moves
from accord.energy.totals import Totals, record


class Schedule:
    """What `share` returns. docs/energy.md lists the keys of `to_dict`."""

    def __init__(
        self,
        day: Day,
        sources: dict[str, Path],
        totals: Totals | None,
        notes: list[str],
    ) -> None:
        self._day, self._sources, self._totals, self._notes = day, sources, totals, notes
        self._names = list(sources)

    @property
    def negotiations(self) -> list[Result]:
        """Those of the day shown, in order."""
        return [meeting.result for meeting in self._day.trading.meetings if meeting.result]

    @property
    def negotiation(self) -> Result | None:
        """The first, or None if no buildings had reason to meet."""
        return next(iter(self.negotiations), None)

    def to_dict(self) -> dict[str, Any]:
        day, connection = self._day, self._day.connection
        opening = day.opening
        is_blind = opening and opening.table.notices is None
        chip_kwh = opening.table.chip_kwh if opening and is_blind else connection.set_chip_kwh
        periods = [
            {
                **vars(period),
                "limit_kw": connection.limit_kw[index],
                "pool_kwh": connection.pool_kwh[index],
                "chip_kwh": None if chip_kwh is None else chip_kwh[index],
            }
            for index, period in enumerate(connection.terms.periods)
        ]
        summary = {
            "buildings": self._names,
            "day": day.loads.day,
            "periods": periods,
            "uses": USES,
            "agents": day.talks.names,
            "protocol": day.terms.protocol,
            "outcome": day.trading.outcome,
            "rights_kwh": day.before.allocation,
            "allocation_kwh": day.after.allocation,
            "demand_kwh": [demand.kwh for demand in day.demands],
            "served_kwh": [service.served for service in day.after.services],
            "unmet_kwh": {"before": day.before.unmet, "after": day.after.unmet},
            "share_removed": share_removed(day.unmet_kwh, day.after.unmet.sum()),
            "settlement_kwh": day.trading.settlement,
            "comparison": day.comparison,
            "share_of_optimum": day.comparison.share_of_optimum,
            "kwh_above_pools": day.kwh_above_pools,
            "hours_above_limit": len(day.slots_above_limit),
            "kwh_above_limit": day.kwh_above_limit,
            "above_limit": [
                {
                    "hour": day.loads.hours[slot],
                    "load_kw": day.joint_kw[slot],
                    "limit_kw": day.limit_kw[slot],
                }
                for slot in day.slots_above_limit
            ],
            "smallest_limit_kw": day.joint_kw.max(),
            "mediator": {
                "allocation_kwh": day.mediated.allocation,
                "unmet_kwh": day.mediated.unmet,
                "share_removed": share_removed(day.unmet_kwh, day.mediated.unmet.sum()),
            },
            "negotiations": [
                _negotiation(number, meeting)
                for number, meetings in enumerate(day.trading.rounds, 1)
                for meeting in meetings
            ],
            "all_days": self._totals and self._totals.summary,
            "findings": words.findings(day, self._totals),
            "moves": moves(day, self._names),
            "notes": self._notes,
        }
        return {key: _rounded(to_json(value)) for key, value in summary.items()}

    def write(self, folder: StrPath) -> tuple[Path, Path]:
        """Write `schedule.csv` and `report.html`, whose paths it returns, and `allocations.csv`."""
        from accord.energy.report import report_page  # Matplotlib is slow to import.

        day, names = self._day, self._names
        records = self._totals.records if self._totals else [record(day)]
        table, page = Path(folder, "schedule.csv"), Path(folder, "report.html")
        tables = {
            table: sheets.by_use(day, names),
            Path(folder, sheets.ALLOCATIONS): sheets.by_day(records, day.terms.periods, names),
        }
        for path in tables:
            if path.resolve() in (source.resolve() for source in self._sources.values()):
                raise InputError(
                    f"{path} is one of the load files. Choose another folder with --out."
                )
        html = report_page(day, records, self.to_dict())
        for path, text in tables.items():
            # With the byte-order mark, Excel reads names outside ASCII correctly.
            write_text(path, text, "utf-8-sig")
        return table, write_text(page, html)


def _negotiation(round_number: int, meeting: Meeting) -> dict[str, Any]:
    table = meeting.table
    to_first = table.after(meeting.deal)[0] - table.held_kwh[0]
    transfers = [
        {
            "from": table.buildings[int(to_first[period] > 0)],
            "to": table.buildings[int(to_first[period] < 0)],
            "period": period,
            "kwh": abs(to_first[period]),
        }
        for period in np.flatnonzero(to_first)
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

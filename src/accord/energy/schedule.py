"""The result of sharing a connection, as JSON and as files."""

import csv
import io
from pathlib import Path
from typing import Any

import numpy as np

from accord.api.negotiation import Result
from accord.core.errors import InputError
from accord.core.events import to_json
from accord.core.files import StrPath, write_text
from accord.energy import words
from accord.energy.day import Day, share_removed
from accord.energy.loads import USES
from accord.energy.totals import Totals
from accord.rendering.cells import as_text

_DECIMALS = 6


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
    def negotiation(self) -> Result:
        return self._day.negotiation

    def to_dict(self) -> dict[str, Any]:
        day, connection = self._day, self._day.connection
        periods = [
            {
                **vars(period),
                "limit_kw": connection.limit_kw[index],
                "pool_kwh": connection.pool_kwh[index],
                "chip_kwh": connection.chip_kwh[index],
            }
            for index, period in enumerate(connection.terms.periods)
        ]
        summary = {
            "buildings": self._names,
            "day": day.loads.day,
            "periods": periods,
            "uses": USES,
            "agents": self.negotiation.agents,
            "outcome": self.negotiation.outcome,
            "rights_kwh": day.before.allocation,
            "allocation_kwh": day.after.allocation,
            "demand_kwh": [demand.kwh for demand in day.demands],
            "served_kwh": [service.served for service in day.after.services],
            "unmet_kwh": {"before": day.before.unmet, "after": day.after.unmet},
            "share_removed": share_removed(day.unmet_kwh, day.after.unmet.sum()),
            "settlement_kwh": day.after.settlement,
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
            "all_days": self._totals and vars(self._totals),
            "findings": words.findings(day, self._totals),
            "moves": words.moves(day, self._names),
            "notes": self._notes,
        }
        return {key: _rounded(to_json(value)) for key, value in summary.items()}

    def write(self, folder: StrPath) -> tuple[Path, Path]:
        """Write `schedule.csv` and `report.html` in the folder, and return their paths."""
        from accord.energy.report import report_page  # Matplotlib is slow to import.

        table, page = Path(folder, "schedule.csv"), Path(folder, "report.html")
        if table.resolve() in (source.resolve() for source in self._sources.values()):
            raise InputError(f"{table} is one of the load files. Choose another folder with --out.")
        html = report_page(self._day, self.to_dict())
        # With the byte-order mark, Excel reads names outside ASCII correctly.
        return write_text(table, self._csv(), "utf-8-sig"), write_text(page, html)

    def _csv(self) -> str:
        text = io.StringIO()
        writer = csv.writer(text)
        day = self._day
        for seat, name in enumerate(self._names):
            service = day.after.services[seat]
            by_use = {
                "demand_kwh": day.demands[seat].kwh,
                "allocated_kwh": service.served,
                "unmet_before_kwh": day.before.services[seat].unmet,
                "unmet_after_kwh": service.unmet,
                "shifted_out_kwh": service.shifted_out,
                "shifted_in_kwh": service.shifted_in,
            }
            if not seat:
                writer.writerow(
                    ["building", "day", "period", "start_hour", "end_hour", "use", *by_use]
                )
            for index, period in enumerate(day.connection.terms.periods):
                spare = day.after.allocation[seat, index] - service.served[index].sum()
                rows = np.array([column[index] for column in by_use.values()]).T.tolist()
                rows.append([spare if key == "allocated_kwh" else 0 for key in by_use])
                place = [
                    as_text(name),
                    day.loads.day,
                    as_text(period.name),
                    period.start,
                    period.end,
                ]
                for use, row in zip((*USES, "spare"), rows, strict=True):
                    writer.writerow([*place, use, *(f"{amount:z.{_DECIMALS}f}" for amount in row)])
        return text.getvalue()


def _rounded(value: Any) -> Any:
    if isinstance(value, list):
        return [_rounded(item) for item in value]
    if isinstance(value, dict):
        return {key: _rounded(item) for key, item in value.items()}
    return round(value, _DECIMALS) + 0.0 if isinstance(value, float) else value

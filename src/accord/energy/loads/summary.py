"""What `accord loads` says of a building."""

from typing import Any

import numpy as np

from accord.energy.loads.faults import moment, suspicions
from accord.energy.loads.load import Load


def summarise(name: str, load: Load) -> dict[str, Any]:
    """Peaks are at the file's own interval."""
    kw, starts, parts = load.net_kw, load.starts, load.kw.shape[1]
    known = np.flatnonzero(~np.isnan(kw))
    peak, lowest = np.nanargmax(kw), np.nanargmin(kw)
    amounts = {
        "net_kwh": load.net_kwh,
        "import_kwh": kw[kw > 0].sum() / parts,
        "export_kwh": -kw[kw < 0].sum() / parts,
        "peak_kw": kw[peak],
        "peak_export_kw": max(-kw[lowest], 0),
        "missing_hours": (known[-1] + 1 - known[0] - len(known)) / parts,
    }
    return {
        "name": name,
        "file": load.origin,
        "interval_minutes": load.interval_minutes,
        "from": moment(starts[known[0]], load.has_year),
        "to": moment(starts[known[-1]] + 3600 // parts, load.has_year),
        **{key: round(float(amount), 6) + 0.0 for key, amount in amounts.items()},
        "peak_at": moment(starts[peak], load.has_year),
        "suspect_readings": suspicions(load),
        "open_question": load.timing_question,
        "notes": list(load.notes),
    }

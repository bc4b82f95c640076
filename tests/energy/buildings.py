"""Small load files for tests."""


def write_day(path, night, morning, afternoon, evening):
    """A day with steady kW in each period: half HVAC, a quarter each lights and equipment."""
    lines = ["time,hvac kW,lights kW,equipment kW"]
    for hour in range(24):
        load = (night, morning, afternoon, evening)[hour // 6]
        lines.append(f"2025-01-17 {hour:02}:00,{load / 2},{load / 4},{load / 4}")
    path.write_text("\n".join(lines))
    return path


def early_and_late(folder):
    """At 100 kW in equal shares, one is 30 kWh short in the morning, the other 18 at evening."""
    return [
        write_day(folder / "early.csv", 20, 55, 30, 20),
        write_day(folder / "late.csv", 20, 30, 30, 53),
    ]

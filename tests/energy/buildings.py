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


def three_buildings(folder):
    """At 150 kW in equal shares: 180 kWh short in the morning, 60 at evening, and one with room.

    In the morning the other two have only 150 kWh to spare.
    """
    return [
        write_day(folder / "bakery.csv", 20, 80, 30, 20),
        write_day(folder / "gym.csv", 20, 35, 30, 60),
        write_day(folder / "store.csv", 10, 40, 10, 10),
    ]

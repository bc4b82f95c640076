"""Load files, as meters and simulators export them, read into signed power by use."""

from accord.energy.loads.load import Load
from accord.energy.loads.options import USES, ReadOptions
from accord.energy.loads.reader import read_loads, read_together

__all__ = ["USES", "Load", "ReadOptions", "read_loads", "read_together"]

from .schedule import Schedule as Schedule
from .sharing import share as share

from .game import Game as Game
from .game import RulesError as RulesError
from .loading import load as load
from .loading import loads as loads
from .search import Value as Value
from .search import explore as explore
from .search import solve as solve

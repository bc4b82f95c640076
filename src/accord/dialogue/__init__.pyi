from .beliefs.answering import Belief as Belief
from .beliefs.answering import infer_belief as infer_belief
from .workflow import evaluate as evaluate
from .workflow import evaluate_utility as evaluate_utility
from .workflow import train as train
from .workflow import train_utility as train_utility

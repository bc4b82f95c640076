"""An agent that keeps a mental-state graph, and ranks what to say and do by it."""

from typing import TYPE_CHECKING

from accord.core.exports import lazily

if TYPE_CHECKING:
    from accord.dialogue.beliefs.answering import Belief as Belief
    from accord.dialogue.beliefs.answering import infer_belief as infer_belief
    from accord.dialogue.workflow import evaluate as evaluate
    from accord.dialogue.workflow import evaluate_utility as evaluate_utility
    from accord.dialogue.workflow import train as train
    from accord.dialogue.workflow import train_utility as train_utility

_EXPORTS = {
    "beliefs.answering": ("Belief", "infer_belief"),
    "workflow": ("evaluate", "evaluate_utility", "train", "train_utility"),
}
__all__, __getattr__, __dir__ = lazily(__name__, _EXPORTS)

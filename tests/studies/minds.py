"""Negotiators that misbehave, for studies to seat by name."""

import ctypes
import os
import sys
import time

import accord
from tests.scripted import Dice


class Slow(Dice):
    """Plays the same whether or not the environment tells it to dawdle."""

    def start(self, view, context):
        super().start(view, context)
        time.sleep(float(os.environ.get("DAWDLE_SECONDS", 0)))


class Faulty(accord.Negotiator):
    """Fails in the games whose first draw is below `chance`, and withdraws from the others."""

    def __init__(self, how, chance=1.0):
        self.how, self.chance = how, chance

    def start(self, view, context):
        super().start(view, context)
        while self.how == "hang-early":
            time.sleep(1)

    def act(self, turn):
        print("[noise]", flush=True)
        if self.context.rng.random() >= self.chance or os.environ.get("MENDED"):
            return accord.Withdraw()
        match self.how:
            case "raise":
                raise RuntimeError("<b>no idea</b>")
            case "exit":
                sys.exit(0)
            case "hang":
                sum(range(10**15))  # Holds the interpreter's lock throughout.
            case "segfault":
                ctypes.string_at(0)
        return accord.Propose("everything")

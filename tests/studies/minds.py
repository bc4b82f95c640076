"""Negotiators that misbehave, for studies to seat by name."""

import ctypes
import multiprocessing
import os
import random
import sys
import time
from pathlib import Path

import accord
from tests.scripted import Dice, TableDomain


class Slow(Dice):
    """Dawdles if the environment says so, and draws from the process-wide generator."""

    def start(self, view, context):
        super().start(view, context)
        self.floor = random.choice([1, 500])
        time.sleep(float(os.environ.get("DAWDLE_SECONDS", 0)))


def bottomless():
    return TableDomain(reservations=(1, -float("inf")))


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
            case "hang-forked":
                helper = multiprocessing.get_context("fork").Process(target=time.sleep, args=(900,))
                helper.start()
                Path(os.environ["HELPER_PID_FILE"]).write_text(str(helper.pid))
                helper.join()
            case "edit":
                with Path("game.json").open("a") as file:
                    file.write(" ")
                return accord.Withdraw()
            case "segfault":
                ctypes.string_at(0)
        return accord.Propose("everything")

"""Train a negotiator with MaskablePPO, then seat it on domains that it has never seen.

It needs the rl extra and sb3-contrib. See docs/how-to/train-a-policy.md.
"""

import argparse
import time
from functools import partial
from itertools import cycle, product
from pathlib import Path

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from scipy import stats
from stable_baselines3.common.vec_env import DummyVecEnv

import accord

TRAINED_ON = "linear:issues=4,values=5,reservation=0.3"
OPPONENTS = ("boulware", "linear", "conceder", "tit-for-tat", "micro", "frequency")
BASELINES = ("random", "boulware", "hardliner")
ROUNDS = 20
TESTS = (
    (TRAINED_ON, OPPONENTS),
    ("casino", OPPONENTS),
    ("colored-trails", OPPONENTS),
    (TRAINED_ON, ("bayes",)),
)
FIRST_TEST_SEED = 1_000_000
"""Each environment plays the seed that it is given, and then only seeds of 2**32 or more."""


class Trained(accord.Policy):
    """The saved policy. In a command or a study, it is `train_policy:Trained:file=policy.zip`."""

    def __init__(self, file: str = "policy.zip"):
        super().__init__(offers="nearest")
        self.model = MaskablePPO.load(file, device="cpu")

    def choose(self, observation, mask):
        return self.model.predict(observation, action_masks=mask, deterministic=True)[0]


def train(steps, seed):
    """Against every opponent, in both seats, on a new domain in each game."""
    make = partial(accord.to_gymnasium, TRAINED_ON, rounds=ROUNDS, offers="nearest")
    envs = [partial(make, [opponent], seat) for opponent, seat in product(OPPONENTS, (0, 1))]
    model = MaskablePPO(
        "MlpPolicy",
        DummyVecEnv(envs),
        learning_rate=lambda left: 2e-3 * left,
        n_steps=128,
        batch_size=384,
        n_epochs=6,
        gamma=1.0,  # The payoff has the domain's own discount in it.
        ent_coef=0.01,
        seed=seed,
        device="cpu",
    )
    return model.learn(steps)


def payoffs(agent, domain, opponents, games):
    """Every agent meets the same domains, opponents and seats, so the games pair up."""
    found, tables = [], cycle(product(opponents, (0, 1)))
    for seed in range(FIRST_TEST_SEED, FIRST_TEST_SEED + games):
        opponent, seat = next(tables)
        agents = [opponent, agent] if seat else [agent, opponent]
        found.append(accord.start(domain, agents, seed, ROUNDS).payoffs[seat])
    return np.array(found)


def report(policy, domain, opponents, games):
    print(f"\n{domain}, {games} games against {', '.join(opponents)}")
    own = payoffs(policy, domain, opponents, games)
    print(f"  {'policy':10} {own.mean():8.3f}")
    for baseline in BASELINES:
        theirs = payoffs(baseline, domain, opponents, games)
        lead = own - theirs
        margin = stats.t.ppf(0.975, games - 1) * stats.sem(lead)
        print(
            f"  {baseline:10} {theirs.mean():8.3f}   policy's lead {lead.mean():+.3f} "
            f"[{lead.mean() - margin:+.3f}, {lead.mean() + margin:+.3f}]"
        )


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=120_000, help="of training")
    parser.add_argument("--games", type=int, default=300, help="for each agent in each test")
    parser.add_argument("--seed", type=int, default=0, help="of training")
    parser.add_argument("--out", type=Path, default="policy.zip", help="where to save the policy")
    options = parser.parse_args(arguments)
    if options.steps < 1 or options.games < 2:
        parser.error("give at least 1 step and 2 games")

    torch.set_num_threads(1)
    started = time.process_time()
    model = train(options.steps, options.seed)
    model.save(options.out)
    seconds = time.process_time() - started
    print(f"Trained for {model.num_timesteps:,} steps in {seconds:.0f} CPU seconds.")
    print("Mean payoffs on unseen domains, and paired differences with 95% intervals:")
    policy = Trained(str(options.out))
    for domain, opponents in TESTS:
        report(policy, domain, opponents, options.games)


if __name__ == "__main__":
    main()

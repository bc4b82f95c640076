import numpy as np
import pytest

import accord


@pytest.mark.parametrize("spec", ["linear:values=2-8", "hypercube:issues=50,boxes=20"])
def test_the_seed_decides(spec):
    assert accord.load(spec, seed=1) == accord.load(f"{spec},seed=1") != accord.load(spec, seed=2)


@pytest.mark.parametrize("family", ["linear", "hypercube"])
@pytest.mark.parametrize("issues", [1, 4])
def test_parameters_hold_and_the_best_is_1(family, issues):
    for seed in range(5):
        spec = f"{family}:issues={issues},values=3-6,seats=3,reservation=0.2,discount=0.9"
        domain = accord.load(spec, seed)
        assert len(domain.space.sizes) == issues
        assert set(domain.space.sizes) <= {3, 4, 5, 6}
        assert (domain.reservation(2), domain.discount(2)) == (0.2, 0.9)
        assert domain.utilities.max(axis=1).tolist() == [1, 1, 1]
        assert domain.utilities.min() >= 0


def test_opposition_runs_from_agreeing_to_strictly_opposed():
    def correlation(opposition):
        domains = (accord.load(f"linear:opposition={opposition}", seed) for seed in range(30))
        return np.mean([np.corrcoef(domain.utilities)[0, 1] for domain in domains])

    found = [correlation(opposition) for opposition in (0, 0.25, 0.5, 0.75, 1)]
    assert found == sorted(found, reverse=True)
    assert (found[0], found[4]) == pytest.approx((1, -1))
    assert abs(found[2]) < 0.15


def test_weights_are_uneven_and_differ_between_seats():
    profiles = accord.load("linear:issues=40").profiles
    first, second = (profile.utility.weights for profile in profiles)
    assert first != second
    assert max(first) > 3 * min(first) > 0


def test_the_cap_hardly_flattens_a_hypercube():
    for seed in range(5):
        domain = accord.load("hypercube:issues=5,boxes=40", seed)
        utility = domain.profiles[0].utility
        assert len(utility.top.members) == 40
        assert utility.top.value(domain.space.grid_mask).max() <= 1.05 * utility.divisor


@pytest.mark.parametrize(
    "spec", ["linear:values=1", "linear:values=8-3", "linear:opposition=2", "hypercube:boxes=0"]
)
def test_bad_parameters(spec):
    with pytest.raises(accord.InputError, match=spec.split(":")[1].split("=")[0] + ":"):
        accord.load(spec)

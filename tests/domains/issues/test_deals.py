import copy
import itertools
import pickle
from pathlib import Path

import numpy as np
import pytest

import accord
from accord import InputError
from tests.domains.issues.genius_samples import save

EXAMPLE = Path(__file__).parents[3] / "examples" / "street-festival.toml"
DEAL = {"day": "Sunday", "music": "amplified", "closing": 22, "fund": 200}


@pytest.fixture(scope="module")
def festival():
    return accord.load(EXAMPLE)


@pytest.mark.parametrize(
    ("deal", "message"),
    [
        ({**DEAL, "stage": "large"}, "no issue 'stage'"),
        ({**DEAL, 7: "large"}, "no issue 7"),
        ({"day": "Friday"}, "no value for the issue 'music'"),
        ({**DEAL, "day": "Monday"}, "no value 'Monday'"),
        ({**DEAL, "day": ["Friday"]}, "no value"),
        *[({**DEAL, "closing": bad}, "whole number") for bad in (19, 21.5, "22", None, 10**400)],
        *[({**DEAL, "fund": bad}, "from 0.0 to 2000") for bad in (-1, True, np.nan, np.inf)],
        ({**DEAL, "closing": 23}, "hard constraint forbids day = 'Sunday'"),
        (list(DEAL.values()), "write it as"),
    ],
)
def test_what_is_no_deal_is_refused(festival, deal, message):
    with pytest.raises(InputError, match=message):
        festival.utility(0, deal)


def test_a_deal_of_another_domain_is_checked_again():
    wide, narrow = accord.load("linear:values=6"), accord.load("linear:values=5")
    with pytest.raises(InputError, match="no value 'v5'"):
        narrow.utility(0, wide.deals[-1])


def test_order_and_number_types_do_not_matter(festival):
    other = dict(reversed({**DEAL, "closing": np.float64(22), "fund": np.int64(200)}.items()))
    assert festival.parse_deal(other) == DEAL
    assert hash(festival.parse_deal(other)) == hash(festival.parse_deal(DEAL))
    assert festival.utility(0, other) == festival.utility(0, DEAL)


def test_a_real_between_steps_keeps_its_own_utility(festival):
    deal = festival.parse_deal({**DEAL, "fund": 250})
    assert (deal.codes, deal.is_on_grid) == (festival.parse_deal(DEAL).codes, False)
    assert festival.utility(0, deal) == pytest.approx(festival.utility(0, DEAL) - 0.5)


def test_the_list_is_every_combination_that_is_not_forbidden(festival):
    combinations = itertools.product(*(issue.values for issue in festival.space.issues))
    allowed = [c for c in combinations if not (c[:2] == ("Sunday", "amplified") and c[2] >= 23)]
    assert [tuple(deal.values()) for deal in festival.deals] == allowed


def test_listed_utilities_equal_those_of_single_deals(festival, tmp_path):
    specs = ("linear:issues=3,seats=3", "hypercube:issues=3,values=4", save(tmp_path))
    fixed = accord.issue_domain({"x": ["only"]}, {"a": {"points": {"x": 2}}, "b": {"boxes": []}})
    for domain in (festival, fixed, *map(accord.load, specs)):
        deals = [dict(deal) for deal in domain.deals]
        for seat in range(domain.seats):
            singly = [domain.utility(seat, deal) for deal in deals]
            assert domain.utilities[seat].tolist() == singly == domain.view(seat).utilities.tolist()


def test_deals_cannot_be_changed(festival):
    deal = festival.parse_deal(DEAL)
    with pytest.raises(TypeError, match="cannot be changed"):
        deal["day"] = "Friday"
    with pytest.raises(TypeError, match="cannot be changed"):
        deal.update(day="Friday")


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda thing: pickle.loads(pickle.dumps(thing))])
def test_domains_and_deals_can_be_copied(festival, clone):
    domain, deal = clone((festival, festival.parse_deal(DEAL)))
    assert (domain, hash(domain), deal) == (festival, hash(festival), DEAL)
    assert domain.utility(1, deal) == festival.utility(1, DEAL)

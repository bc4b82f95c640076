import pytest

import accord
from tests.scripted import Eager, Script


def test_a_forbidden_deal_cannot_be_offered_by_its_codes():
    domain = accord.issue_domain(
        {"food": ["pie", "soup"], "place": ["beach", "park"]},
        {name: {"points": {"food": [0, 1], "place": [1, 0]}} for name in ("ann", "bob")},
        forbidden=[{"food": "soup", "place": "beach"}],
    )

    def offer(codes):
        deal = domain.view(0).decode(codes)
        return accord.negotiate(domain, [Script(accord.Propose(deal)), Eager()])

    assert offer([1, 1]).deal == {"food": "soup", "place": "park"}
    with pytest.raises(accord.IllegalActError, match="a hard constraint forbids"):
        offer([1, 0])

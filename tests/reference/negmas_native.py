"""NegMAS negotiators in a plain SAOMechanism, on the random streams that our seats give them."""

from negmas.sao import SAOMechanism

import accord
from accord.agents.negmas.random_streams import RandomStreams
from accord.core.seeds import derive_seed

ENTRANCES = (
    "__call__",
    "_on_negotiation_start",
    "on_round_start",
    "on_partner_response",
    "on_partner_proposal",
    "on_round_end",
)


def seeded(agent_class, seat, seed, **parameters):
    stream = RandomStreams(derive_seed(seed, "seat", seat))

    def on_stream(method):
        return lambda *arguments, **keywords: stream.run(lambda: method(*arguments, **keywords))

    methods = {name: on_stream(getattr(agent_class, name)) for name in ENTRANCES}
    build = on_stream(type(agent_class.__name__, (agent_class,), methods))
    return build(id=f"seat{seat}", name=f"seat{seat}", **parameters)


def mechanism_for(domain, agents, **options):
    space, ufuns = accord.to_negmas_domain(domain)
    mechanism = SAOMechanism(outcome_space=space, **options)
    for agent, ufun in zip(agents, ufuns, strict=True):
        assert mechanism.add(agent, ufun=ufun)
    return mechanism


def play(domain, agents, **options):
    """The offers and the agreement, as tuples."""
    mechanism = mechanism_for(domain, agents, **options)
    state = mechanism.run()
    assert not state.has_error, state.error_details
    return mechanism.offers, state.agreement

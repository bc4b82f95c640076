"""What full information says about a domain that is named by a spec or path."""

from accord.analysis.summary import Analysis, analyze_listed
from accord.api.names import DomainLike, load


def analyze(domain: DomainLike, seed: int = 0) -> Analysis:
    """The size, Pareto frontier and Nash point of a domain that lists its deals."""
    return analyze_listed(load(domain, seed))

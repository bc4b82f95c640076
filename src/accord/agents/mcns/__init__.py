"""Monte Carlo Negotiation Search."""

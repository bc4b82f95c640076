"""Which negotiator plays which kind of domain, and the checks that any pair of them must pass."""

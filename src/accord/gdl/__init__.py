"""Games in the Game Description Language. This package knows nothing of negotiation."""

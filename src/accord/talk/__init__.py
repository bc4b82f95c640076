"""Plain English in a negotiation: what a message states, and the words for an act."""

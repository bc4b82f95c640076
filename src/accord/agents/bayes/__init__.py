"""A negotiator that weighs hypotheses about its partners and plans for expected gain."""

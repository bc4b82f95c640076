"""The negotiators of the literature, each made of bidding, an opponent model and acceptance."""

"""The functions behind `accord.load`, `accord.negotiate` and `accord.analyze`."""

"""The language of arguments: formulas that say which deals a speaker could agree to."""

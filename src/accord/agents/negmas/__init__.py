"""The adapter to NegMAS, both ways. Nothing else in Accord imports that library.

Only `catalogue` and `isolation` load without it. Call `catalogue.load_negmas` before the rest.
"""

"""Other kinds of problem, written as GDL games."""

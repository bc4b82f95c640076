"""A study's SQLite file: its format, its writer and its readers."""

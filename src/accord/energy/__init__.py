"""Load files in, schedules out."""

"""The server behind `accord serve`. Its page is in static/."""

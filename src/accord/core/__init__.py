"""The concepts that every other package builds on."""

"""Colored Trails and Energy Trails."""

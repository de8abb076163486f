"""Showing stall maps: one text's, its rejected words, and several side by side."""

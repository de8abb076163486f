"""Sampling and decoding for the Loom, as far as they can be done without a model."""

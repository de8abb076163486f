"""The figures of a stall map, as far as they can be worked out without a model."""

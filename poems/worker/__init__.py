"""Claiming and running jobs, and storing their results."""

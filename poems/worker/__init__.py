"""Claiming and running jobs, and storing their results. `poems.tasks` starts it."""

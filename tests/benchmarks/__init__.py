"""Measurements, each run as `python -m tests.benchmarks.NAME`. None is part of `make test`."""

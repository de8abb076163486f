"""The only package that imports torch or transformers.

`core` loads and runs a model. `menus`, `stall_map` and `writing` each use it for one kind of job.
"""

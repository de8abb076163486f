"""The only package that imports torch or transformers.

`core` loads and runs a model. `menus`, `stall_map` and `writing` each use it for one kind of job.
"""

import os

# Left to itself, a thread of torch's spins for milliseconds while it waits for the others. On a
# busy machine that takes the core from the very thread that it waits for. OpenMP reads these when
# torch is imported. The short spin, which only GNU's has, bridges the gap between two operations.
if "OMP_WAIT_POLICY" not in os.environ:
    os.environ["OMP_WAIT_POLICY"] = "passive"
    os.environ.setdefault("GOMP_SPINCOUNT", "3000")

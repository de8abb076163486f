"""Compiling `driver.cpp` against an installation of llama.cpp, and scoring sequences with it."""

import os
import shutil
import subprocess
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from scoring.engine.core.tree import PrefixTree

SOURCE = Path(__file__).with_suffix(".cpp")
_INSTALL = "`micromamba create -p FOLDER -c conda-forge 'llama.cpp=*=cpu*'` installs one."
# `scoring.engine` sets these to suit torch. llama.cpp keeps its own way of waiting.
_TORCH_VARIABLES = ("OMP_WAIT_POLICY", "GOMP_SPINCOUNT")


class LlamaCppError(Exception):
    pass


@dataclass(frozen=True)
class Settings:
    batch: int
    flash_attention: bool

    def __str__(self):
        return f"batches of {self.batch}, flash attention {'on' if self.flash_attention else 'off'}"


@dataclass(frozen=True)
class Run:
    seconds: float
    softmax_seconds: float
    """The part of `seconds` that our log-softmax took."""
    scores: list[float]


def find_installation():
    program = shutil.which("llama-cli")
    if program is None:
        raise LlamaCppError(f"no folder was named, and llama-cli is not on PATH. {_INSTALL}")
    return Path(program).resolve().parents[1]


def compile_driver(installation, program):
    headers, libraries = installation.resolve() / "include", installation.resolve() / "lib"
    if not (headers / "llama.h").is_file():
        raise LlamaCppError(f"{installation} has no include/llama.h. {_INSTALL}")
    compiler = os.environ.get("CXX", "c++")
    if shutil.which(compiler) is None:
        raise LlamaCppError(f"there is no C++ compiler called {compiler}. Name one in CXX.")
    options = ["-std=c++17", "-O3", "-march=native", "-ffast-math", "-fopenmp"]
    paths = [f"-I{headers}", f"-L{libraries}", f"-Wl,-rpath,{libraries}"]
    _output_of([compiler, *options, *paths, SOURCE, "-lllama", "-o", program])


def run_driver(program, model, threads, settings, sequences, first):
    """Score each sequence's tokens from `first` on. Only the walk over the tree is timed."""
    tree = PrefixTree([sequence[:-1] for sequence in sequences])
    edges = [
        list(zip(path[first - 1 : len(sequence) - 1], sequence[first:], strict=True))
        for path, sequence in zip(tree.paths.tolist(), sequences, strict=True)
    ]
    distinct = sorted(set().union(*edges))
    targets = defaultdict(list)
    for node, target in distinct:
        targets[node].append(target)
    lines = [
        " ".join(map(str, [token, position, len(targets[node]), *targets[node]]))
        for node, (token, position) in enumerate(zip(tree.tokens, tree.positions, strict=True))
    ]

    command = [program, model, threads, settings.batch, int(settings.flash_attention)]
    seconds, softmax_seconds, *values = map(float, _output_of(command, "\n".join(lines)).split())
    value_of = dict(zip(distinct, values, strict=True))
    return Run(seconds, softmax_seconds, [sum(value_of[edge] for edge in path) for path in edges])


def _output_of(command, text=""):
    environment = {name: os.environ[name] for name in os.environ if name not in _TORCH_VARIABLES}
    done = subprocess.run(
        list(map(str, command)), input=text, env=environment, capture_output=True, text=True
    )
    if done.returncode:
        ending = "\n".join(done.stderr.splitlines()[-10:])
        raise LlamaCppError(
            f"{Path(command[0]).name} ended with status {done.returncode}:\n{ending}"
        )
    return done.stdout

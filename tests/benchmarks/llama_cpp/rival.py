"""llama.cpp made ready to score a table, with the settings that suit this machine."""

from itertools import product

from tests.benchmarks.llama_cpp.convert import write_gguf
from tests.benchmarks.llama_cpp.driver import Settings, compile_driver, run_driver

BATCH_SIZES = (64, 128, 256, 512)
TRIAL_READINGS = 125


class LlamaCpp:
    """Keeps the compiled driver and the converted model in `folder`."""

    def __init__(self, installation, stock, threads, folder):
        self.program, self.model, self.threads = folder / "driver", folder / "model.gguf", threads
        compile_driver(installation, self.program)
        write_gguf(stock, self.model)

    def score(self, settings, sequences, first):
        return run_driver(self.program, self.model, self.threads, settings, sequences, first)

    def try_settings(self, sequences, first):
        """The seconds that each choice of settings takes for the first readings."""
        choices = [Settings(size, flash) for flash, size in product((True, False), BATCH_SIZES)]
        trial = sequences[:TRIAL_READINGS]
        return {settings: self.score(settings, trial, first).seconds for settings in choices}

"""What a writer asks of a model. It is known, and checked, without loading one."""

from dataclasses import dataclass

from scoring.writing.sampling import Sampler

AUTOMATIC, PLAIN, SPECULATIVE, ADAPTIVE = "automatic", "plain", "speculative", "adaptive"
METHODS = (AUTOMATIC, PLAIN, SPECULATIVE, ADAPTIVE)


@dataclass(frozen=True)
class Order:
    unit: str = "line"
    """A key of `scoring.writing.growing.UNITS`."""
    count: int = 4
    """How many continuations; with adaptive branching, the most."""
    temperature: float = 0.9
    top_k: int = 0
    top_p: float = 0.95
    seed: int = 0
    method: str = AUTOMATIC
    threshold: float = 0.4
    context: int = 512
    """The most tokens of text and memory in the prompt."""

    @property
    def sampler(self) -> Sampler:
        return Sampler(self.temperature, self.top_k, self.top_p)

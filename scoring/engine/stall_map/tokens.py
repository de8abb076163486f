"""What a stall map keeps of a model's prediction at each token."""

from functools import lru_cache

import regex
import torch
import wordfreq
from torch import Tensor

from scoring.engine.core.model import LanguageModel
from scoring.engine.core.work import Work
from scoring.engine.stall_map.windows import Window
from scoring.errors import ModelError
from scoring.language.lexicon import lexicon_for
from scoring.language.words import fold
from scoring.stall_map.figures import LEADING, TEMPERATURES, Token
from scoring.stall_map.word_ends import is_boundary

# Few enough rows to stay in the processor's cache while every temperature is applied.
_ROWS_AT_ONCE = 8
_LEAST_EXPONENT = -80.0
_LETTER = regex.compile(r"[\p{L}\ufffd]")


class WindowPass:
    """One model's pass over one window. Rows of predictions are taken in order."""

    def __init__(self, model: LanguageModel, text: str, window: Window, language: str) -> None:
        self.model, self._language = model, language
        body, offsets = model.codec.encode_with_offsets(text[window.context : window.end])
        skip = (
            sum(window.context + end <= window.start for _, end in offsets) if window.start else 0
        )
        if not (skip or model.codec.frame_tokens):
            skip = 1  # With an empty frame, nothing predicts the first token.
        self.unpredicted = window.context + offsets[0][1] if skip and not window.start else 0
        """Where the text's first token ends, if it has no figures."""
        self.sequence = model.codec.frame_tokens + body
        self.ids = body[skip:]
        self.offsets = [
            (max(window.context + start, window.start), window.context + end)
            for start, end in offsets[skip:]
        ]
        self.tokens: list[Token] = []
        self.endings: list[float] = []
        """The surprisal of a word boundary at each token, and after the last one."""

    def begin(self) -> Work[None]:
        first = len(self.sequence) - len(self.ids) - 1
        self._rows = yield from self.model.scorer.read(self.sequence, first)

    def take(self, start: int, stop: int) -> Tensor:
        """Record the tokens and endings of these rows, and return the rows' probabilities."""
        del self.tokens[start:], self.endings[start:]  # They may have been taken in part before.
        rows = self._rows(start, stop).float()
        # Below this, the processor would work in denormal numbers, a hundred times more slowly.
        probabilities = rows.clamp(min=_LEAST_EXPONENT).exp_()
        endings = -(probabilities @ _boundaries(self.model, rows.shape[1])).log()
        if not endings.isfinite().all():
            raise ModelError("The model gave a figure that is not a number. It may be damaged.")
        self.endings += endings.tolist()
        mean_logs = torch.linalg.vecdot(probabilities, rows.clamp(min=_LEAST_EXPONENT)).tolist()
        for at in range(start, min(stop, len(self.ids)), _ROWS_AT_ONCE):
            ids = self.ids[at : min(at + _ROWS_AT_ONCE, stop)]
            self._keep(rows[at - start :][: len(ids)], ids, mean_logs[at - start :])
        return probabilities

    def _keep(self, rows: Tensor, ids: list[int], mean_logs: list[float]) -> None:
        own = rows.gather(1, torch.tensor(ids, device=rows.device)[:, None])
        values, leaders = rows.topk(LEADING)
        is_ahead = (rows > own).to(rows.dtype)
        relative = rows - values[:, :1]
        totals, aheads = [], []
        for temperature in TEMPERATURES:
            weights = (relative / temperature).clamp_(min=_LEAST_EXPONENT).exp_()
            sums = weights.sum(1)
            totals.append(sums.log() + values[:, 0] / temperature)
            aheads.append(weights.mul_(is_ahead).sum(1) / sums)
        pieces = self.model.codec.pieces
        columns = [own[:, 0], is_ahead.sum(1), values, leaders]
        columns += [torch.stack(totals, 1), torch.stack(aheads, 1)]
        for token, mean_log, mine, count, logs, leading, total, ahead in zip(
            ids, mean_logs, *(column.tolist() for column in columns), strict=False
        ):
            texts = [pieces[each] if each < len(pieces) else "" for each in leading]
            self.tokens.append(
                Token(
                    token,
                    *self.offsets[len(self.tokens)],
                    pieces[token],
                    round(-mine, 4),
                    leading.index(token) + 1 if token in leading else max(int(count), LEADING) + 1,
                    [
                        (text, round(log, 4), _is_fragment(text, self._language))
                        for text, log in zip(texts, logs, strict=True)
                    ],
                    [round(each, 4) for each in total],
                    [round(each, 5) for each in ahead],
                    round(-mean_log, 4),
                )
            )


@lru_cache(maxsize=4)
def _boundaries(model: LanguageModel, size: int) -> Tensor:
    """Return 1 for each token that ends a word, padded with zeros to the model's `size`."""
    flags = [float(is_boundary(piece)) for piece in model.codec.pieces[:size]]
    return torch.tensor(flags + [0.0] * (size - len(flags)), device=model.scorer.device)


@lru_cache(maxsize=60_000)
def _is_fragment(token: str, language: str) -> bool:
    """Whether the token is only part of a word. Word lists are not trusted for short ones."""
    word = fold(token.strip())
    if not _LETTER.search(word) or (word.startswith("<") and word.endswith(">")):
        return False
    if language not in wordfreq.available_languages():
        return "\ufffd" in word
    lexicon = lexicon_for(language)
    is_listed = len(word) > 4 and word in wordfreq.get_frequency_dict(language, "small")
    is_short = len(word) < 3 and word not in wordfreq.top_n_list(language, 150)
    return not (word in lexicon or is_listed or (lexicon.is_grammatical(word) and not is_short))

"""Text to tokens and back, with a poem's text never read as a model's special tokens."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

from scoring.errors import ModelError

FRAME_REQUEST = "Write a poem."

_SLOT = "REMIXCMS-SLOT"
# Some chat templates print today's date, which would change every score overnight.
_FIXED_DATE = "01 Jan 2025"
_STOPPED_CLOCK = "{% macro strftime_now(format) %}" + _FIXED_DATE + "{% endmacro %}"

Exchange = tuple[str, str]


@dataclass(frozen=True)
class PromptEnds:
    """The rendered text on either side of a question."""

    head: str
    tail: str


class Codec:
    def __init__(self, tokenizer: Any) -> None:
        self._tokenizer = tokenizer
        self._tokenize = partial(
            tokenizer, add_special_tokens=False, return_attention_mask=False, verbose=False
        )
        self._anchor = self.encode("a")  # Alone, a SentencePiece token decodes without its space.
        around = self.prompt()
        self.frame = around.head + FRAME_REQUEST + around.tail
        self.frame_tokens = self.encode_own(self.frame)
        self.end_token = self._end_of_turn()
        self.end_marker: str = tokenizer.decode([self.end_token])

    def encode(self, text: str) -> list[int]:
        return self.encode_all([text])[0]

    def encode_all(self, texts: Sequence[str]) -> list[list[int]]:
        """Tokens for texts that a user wrote: `<|im_end|>` in them is ten ordinary characters."""
        return list(self._tokenize(list(texts), split_special_tokens=True)["input_ids"])

    def encode_with_offsets(self, text: str) -> tuple[list[int], list[tuple[int, int]]]:
        """A user's text's tokens, and where each starts and ends in it."""
        encoded = self._tokenize(text, split_special_tokens=True, return_offsets_mapping=True)
        return encoded["input_ids"], encoded["offset_mapping"]

    def encode_own(self, text: str) -> list[int]:
        """Tokens for a rendered chat template, whose special tokens are read as special."""
        return list(self._tokenize(text, split_special_tokens=False)["input_ids"])

    def decode(self, tokens: Sequence[int]) -> str:
        """The tokens' text as it reads in mid-sentence."""
        return self._decode_all([tokens])[0]

    def _decode_all(self, sequences: Sequence[Sequence[int]]) -> list[str]:
        anchored = [[*self._anchor, *tokens] for tokens in ((), *sequences)]
        anchor, *texts = self._tokenizer.batch_decode(anchored, clean_up_tokenization_spaces=False)
        return [text.removeprefix(anchor) for text in texts]

    @property
    def special_tokens(self) -> set[int]:
        added = self._tokenizer.added_tokens_decoder
        return {token for token in added if added[token].special}

    def count(self, text: str) -> int:
        return len(self.encode(text))

    @cached_property
    def pieces(self) -> list[str]:
        """Each token's text as it reads in mid-sentence, with any leading space."""
        return self._decode_all([[token] for token in range(len(self._tokenizer))])

    def prompt(self, examples: Sequence[Exchange] = ()) -> PromptEnds:
        """Render a chat of `examples` and one more question, up to the start of its answer."""
        if self._tokenizer.chat_template:
            turns = [text for example in examples for text in example]
            rendered = self._render([*turns, _SLOT])
        else:
            worked = "".join(f"{question}\n\n{answer}\n\n" for question, answer in examples)
            rendered = f"{worked}{_SLOT}\n\n"
        head, tail = rendered.split(_SLOT)
        opening = self._tokenizer.bos_token
        wants_opening = self._tokenizer("a")["input_ids"][0] == self._tokenizer.bos_token_id
        if wants_opening and not head.startswith(opening):
            head = opening + head
        return PromptEnds(head, tail)

    def _render(self, turns: list[str]) -> str:
        roles = ("user", "assistant")
        rendered: str = self._tokenizer.apply_chat_template(
            [{"role": roles[number % 2], "content": text} for number, text in enumerate(turns)],
            tokenize=False,
            add_generation_prompt=len(turns) % 2 == 1,
            enable_thinking=False,
            date_string=_FIXED_DATE,
            chat_template=_STOPPED_CLOCK + self._tokenizer.get_chat_template(),
        )
        return rendered

    def _end_of_turn(self) -> int:
        if self._tokenizer.chat_template:
            closing = self._render([FRAME_REQUEST, _SLOT]).split(_SLOT)[1]
            for token in self.encode_own(closing):
                added = self._tokenizer.added_tokens_decoder.get(token)
                if added is not None and added.special:
                    return token
        if self._tokenizer.eos_token_id is None:
            raise ModelError("The model's tokenizer has no token that ends a text.")
        return int(self._tokenizer.eos_token_id)

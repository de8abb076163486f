"""A guess at a text's language from its words, for files that do not say."""

from math import log

import regex
import wordfreq

from scoring.language.words import find_words, fold

_SCRIPTS = {
    "Hiragana": ["ja"],
    "Han": ["zh"],
    "Hangul": ["ko"],
    "Hebrew": ["he"],
    "Greek": ["el"],
    "Devanagari": ["hi"],
    "Bengali": ["bn"],
    "Tamil": ["ta"],
    "Arabic": ["ar", "fa", "ur"],
    "Cyrillic": ["ru", "uk", "bg"],
    "Latin": "en fr de es it pt nl sv da nb fi pl cs hu ro tr ca id vi".split(),
}
_UNKNOWN = 1e-8
_PLAINLY_ENGLISH = 0.85
# Verse is full of dialect and old spelling, so English keeps a head start of this many nats a word.
_BENEFIT_OF_THE_DOUBT = 1.0


def guess_language(text: str) -> str:
    """A language tag; `en` where there is too little to go on, and `und` for an unknown script."""
    text = text[:4000]
    letters = len(regex.findall(r"\p{L}", text))
    if not letters:
        return "en"
    shares = {script: len(regex.findall(rf"\p{{{script}}}", text)) / letters for script in _SCRIPTS}
    script = "Hiragana" if shares["Hiragana"] > 0.1 else max(shares, key=lambda name: shares[name])
    if shares[script] <= 0.1:
        return "und"
    candidates = _SCRIPTS[script]
    words = [fold(word.text) for word in find_words(text)]
    if len(candidates) == 1 or len(words) < 8:
        return candidates[0]
    if script == "Latin":
        known = wordfreq.get_frequency_dict("en", "small")
        if sum(word in known for word in words) >= _PLAINLY_ENGLISH * len(words):
            return "en"

    def likelihood(language: str) -> float:
        frequencies = wordfreq.get_frequency_dict(language, "small")
        mean = sum(log(frequencies.get(word, _UNKNOWN)) for word in words) / len(words)
        return mean + _BENEFIT_OF_THE_DOUBT if language == "en" else mean

    return max(candidates, key=likelihood)

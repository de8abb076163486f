"""The search cases, which every implementation of search must pass."""

import json
from pathlib import Path

FILE = Path(__file__).with_suffix(".json")
_ALL = json.loads(FILE.read_text(encoding="utf-8"))
POEMS, CASES, STEMS = _ALL["poems"], _ALL["cases"], _ALL["stems"]

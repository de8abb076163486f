"""TEI in (`reader`) and out (`writer`). `docs/variorum.md` describes the encoding."""

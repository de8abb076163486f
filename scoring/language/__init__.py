"""Words: finding them, word lists, facts about English, and guessing a text's language."""

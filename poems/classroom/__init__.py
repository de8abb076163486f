"""The classroom: a class guesses a poem's words, and sees itself beside the poet and a model."""

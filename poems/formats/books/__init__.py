"""Finding the poems in a manuscript or a book, whatever kind of file it came in."""

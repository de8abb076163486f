"""What a search matches, in what order, and what it quotes. No Django."""

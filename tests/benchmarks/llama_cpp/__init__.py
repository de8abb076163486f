"""llama.cpp as a rival of the tree scorer."""

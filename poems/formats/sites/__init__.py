"""The posts of a WordPress, Jekyll or Hugo site, each read both as a poem and as an essay."""

"""Other looms’ files, as plain trees with no ORM."""

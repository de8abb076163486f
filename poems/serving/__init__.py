"""What may be shown of a page, and to whom. Results are shared, so each page is checked here."""

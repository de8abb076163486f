"""Bringing in a book, a manuscript or a site: its preview, its pages and its old addresses."""

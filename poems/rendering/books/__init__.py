"""A book as an EPUB, or as one HTML file that prints as a chapbook."""

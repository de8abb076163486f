"""The Loom’s pages in the admin, and what its workshop asks of the server."""

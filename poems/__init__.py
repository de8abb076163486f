"""The Wagtail app: pages, jobs, and the reader's and editor's views of them."""

"""What the app adds to the Wagtail admin."""

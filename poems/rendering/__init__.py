"""What has been cleared for showing, turned into HTML and files."""

"""What readers are served. No view here runs a model."""

"""Loading a model and running token sequences through it. Nothing here knows of poems."""

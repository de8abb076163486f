"""Running a model to continue a writer's text."""

"""Training with Lightning: one path for every model."""

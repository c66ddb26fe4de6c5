"""Room responses: simulated and measured."""

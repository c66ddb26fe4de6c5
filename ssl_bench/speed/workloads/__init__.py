"""Each function sets up its work, warms it up and returns the call to be timed."""

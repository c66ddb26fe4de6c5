"""Where audio and labels come from. Knows no model."""

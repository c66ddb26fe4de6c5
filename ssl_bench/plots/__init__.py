"""Pictures of spectra, tracks and results."""

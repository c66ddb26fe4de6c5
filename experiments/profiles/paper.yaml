# The schema's defaults are the paper's settings.
machine: {workers: 8}

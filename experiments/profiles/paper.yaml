# The schema's defaults are the paper's settings.
data: {sources: paper}
machine: {workers: 8}

"""`coda-widgets [file]`: JupyterLab, with the explorer already open."""

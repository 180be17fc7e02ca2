"""The book in JupyterLab: an edition that it can show, and the reader's copies."""

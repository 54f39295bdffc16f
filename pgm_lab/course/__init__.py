"""The guided course: lesson files, marking and progress. `pgm_lab/shell/player.py` puts them on the page."""

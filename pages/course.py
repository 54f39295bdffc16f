from pgm_lab.shell.overview import show_overview

show_overview()

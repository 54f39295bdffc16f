from pgm_lab.shell.course_screens import show_overview

show_overview()

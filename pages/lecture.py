from pgm_lab.shell.course_screens import show_text

show_text()

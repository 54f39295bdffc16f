from pgm_lab.shell.course_screens import show_glossary

show_glossary()

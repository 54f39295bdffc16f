from pgm_lab.shell.lesson_screen import show_lesson

show_lesson()

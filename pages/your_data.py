from pgm_lab.shell.lab_screen import show_lab

show_lab()

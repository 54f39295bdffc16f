from pgm_lab.shell.player import play_lesson

play_lesson()

"""The guided course: lesson files, marking and progress."""

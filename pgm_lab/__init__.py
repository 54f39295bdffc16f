"""The app around `pgm_core`. Data flows one way: settings -> experiment -> record -> scene -> page."""

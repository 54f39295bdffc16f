"""The app around `pgm_core`. Data flows one way: event -> settings -> experiment -> record -> scene -> screen."""

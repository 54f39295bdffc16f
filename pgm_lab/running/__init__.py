"""Running experiments: what a call costs, where it runs, and that it runs only once."""

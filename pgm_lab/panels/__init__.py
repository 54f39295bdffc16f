"""The kinds of panel. Each turns records into what its namesake in `assets/stage` draws."""

"""Taking an experiment away: as one offline page, as numbers, and as a script that reproduces them."""

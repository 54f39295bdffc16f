"""Settings: their kinds, those that several labs share, and a visitor's values."""

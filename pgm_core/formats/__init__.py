"""Networks and tables as files."""

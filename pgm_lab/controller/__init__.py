"""A visitor's state. Events go in and screens come out, and nothing here knows how either travels."""

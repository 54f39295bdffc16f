"""How good a model is. Every logarithm is natural."""

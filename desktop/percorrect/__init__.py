"""Rank AI models by what a correct answer costs."""

__version__ = "0.2.0"

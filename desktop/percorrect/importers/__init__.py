"""Evaluation tools' own files, as run tables."""

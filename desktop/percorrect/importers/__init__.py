"""Evaluation tools' own files, as run tables.

A tool's module reads records as pieces of attempts; `joining` puts those together, and `tabling` writes the table.
Prompts, answers, keys and the texts of errors are never carried over.
"""

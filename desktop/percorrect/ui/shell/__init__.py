"""The frame round a document: the process, the window, its commands and its files."""

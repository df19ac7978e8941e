"""Widgets, prompts and colours that know nothing of the open document."""

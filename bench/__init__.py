"""Measures a built `reckoner` beside DuckDB, checks its answers, and prints the figures as Markdown."""

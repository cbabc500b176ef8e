"""Skiff's Python side: runs unchanged PySpark programs against the native server."""

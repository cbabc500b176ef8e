"""The processes that run users' Python functions for the server."""

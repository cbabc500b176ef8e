"""Row functions that run inside the server, on subinterpreters."""

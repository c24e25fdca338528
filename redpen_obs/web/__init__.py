"""Flask routes, sockets, access control, and the panel's static files."""

"""Generates libpinna's field tables and plain setters, from the schema and the public headers."""

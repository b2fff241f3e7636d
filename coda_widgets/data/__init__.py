"""Reading and checking tables, zeros, and the teaching data."""

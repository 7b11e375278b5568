"""Records in, text out. Knows no chemistry."""

"""The concepts that a method is declared with. Knows no chemistry, and runs nothing."""

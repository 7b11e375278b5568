"""What people call on their own data, by family."""

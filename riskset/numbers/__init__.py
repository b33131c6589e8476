"""Reading and printing numbers, and the choice between exact and float arithmetic."""

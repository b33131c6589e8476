"""What things are called, and how they are put in words, wherever they are shown."""

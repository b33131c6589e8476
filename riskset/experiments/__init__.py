"""What is observed, with no loss. Every model of the data is an `Experiment`."""

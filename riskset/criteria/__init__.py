"""One module for each question that `Problem` answers, with the class of its result."""

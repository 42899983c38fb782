"""One module for each way to find a grammar."""

"""One module for each kind of result, with its `blocks` for readers and its `record` for programs."""

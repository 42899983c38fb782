"""Results as blocks (see `blocks`), and blocks as text, Markdown, LaTeX, HTML and CSV."""

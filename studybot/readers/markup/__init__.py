"""Text with markup in it: Markdown, LaTeX, HTML and notebooks."""

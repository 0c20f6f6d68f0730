"""Text with markup in it: Markdown, HTML, EPUB and notebooks."""

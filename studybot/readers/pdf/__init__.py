"""PDF files, with the highlights and comments in them."""

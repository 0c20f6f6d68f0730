"""LaTeX source. Its macros are expanded first, and the result is then parsed into blocks."""

"""From a folder's files to stored passages."""

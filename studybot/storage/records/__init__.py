"""What can't be made again from the course's files. Rebuilding or deleting an index never touches it."""

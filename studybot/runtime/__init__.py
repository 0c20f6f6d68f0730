"""What this machine has: its devices, its memory, the models' files and the optional extras."""

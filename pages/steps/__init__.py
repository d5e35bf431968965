"""The lessons' steps, a file each, so that a class can run them too."""

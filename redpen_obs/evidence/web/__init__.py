"""Evidence from the open web and from scholarship."""

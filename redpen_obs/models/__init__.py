"""Downloads, conversion and clients for the speech, encoder and chat models."""

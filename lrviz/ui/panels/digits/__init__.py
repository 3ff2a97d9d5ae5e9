"""The panels for data whose features are the pixels of an image."""

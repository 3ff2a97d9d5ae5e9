"""Applying a trained model to new data, which is read by the model's own recipe."""

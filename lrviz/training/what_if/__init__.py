"""Fits that answer "what if?": on resamples, along a penalty, and by other classifiers."""

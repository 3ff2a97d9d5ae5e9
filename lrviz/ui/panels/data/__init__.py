"""The Data panel and its controls."""

"""Lessons: files of pages, each with a caption and workspace commands. This needs no Qt."""

"""Lessons: files of pages, each a caption and some of the workspace's own commands. No Qt."""

"""Scenes as figure files and animations. The only importer of matplotlib."""

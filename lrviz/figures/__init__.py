"""Rendering of Scenes as figures and animations. Only this package imports matplotlib."""

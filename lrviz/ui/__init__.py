"""The user interface. This is the only package that imports Qt and pyqtgraph."""

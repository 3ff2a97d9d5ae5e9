"""When each window was first on the screen. Each function imports only what it needs."""

import time


def lrviz():
    from lrviz.cli import main, window

    painted, preparation_from = [], window.preparation_from

    def attach(shown):
        from PySide6.QtCore import QTimer

        def note():
            if "boundary" in shown.data_panel.plot.shown.items:
                QTimer.singleShot(0, lambda: (painted.append(time.time()), shown.close()))

        preparation_from([])(shown)
        shown.data_panel.plot.painted.connect(note)

    window.preparation_from = lambda _: attach
    main.main([])
    return painted[0]


def bare_pyqtgraph():
    import pyqtgraph as pg
    from PySide6.QtCore import QTimer

    app, painted = pg.mkQApp(), []

    class Window(pg.PlotWidget):
        def paintEvent(self, event):
            super().paintEvent(event)
            QTimer.singleShot(0, lambda: (painted.append(time.time()), app.exit()))

    window = Window()
    window.plot([0, 1])
    window.resize(window.screen().availableSize())
    window.showMaximized()
    app.exec()
    return painted[0]

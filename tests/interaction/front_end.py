"""A whole front end with no Qt and no threads, as a browser would need."""

import numpy as np

from lrviz.core.progress import no_progress
from lrviz.interaction.actions import Menu
from lrviz.interaction.layout import PanelLayout
from lrviz.interaction.menus.compare import compare_menu
from lrviz.interaction.menus.edit import edit_menu
from lrviz.interaction.menus.train import train_menu
from lrviz.interaction.menus.view import view_entries
from lrviz.interaction.pacing import Pacer
from lrviz.interaction.session import Session
from lrviz.interaction.training_loop import TrainingLoop
from lrviz.workspace.workspace import Workspace

PLOT_SIZE = 600, 400


class DeferredTask:
    def __init__(self, work, done):
        self.work, self.done, self.is_active = work, done, True

    def cancel(self):
        self.is_active = False

    def run(self):
        if self.is_active:
            self.is_active = False
            self.done(self.work(no_progress))


class Canvas:
    cost = 0.0

    def __init__(self, panel):
        self.panel, self.drawn_from = panel, None

    @property
    def is_out_of_date(self):
        return self.panel.is_visible and self.panel.redraw_key() != self.drawn_from

    def refresh(self):
        if self.is_out_of_date:
            self.drawn_from = self.panel.redraw_key()
            self.panel.show(self.panel.scene(*PLOT_SIZE))


def actions_in(entries):
    for entry in filter(None, entries):
        yield from actions_in(entry.entries) if isinstance(entry, Menu) else [entry]


class FrontEnd(Session):
    def __init__(self, request):
        self.loop, self.tasks, self.canvases = TrainingLoop(), [], {}
        super().__init__(Workspace(self.loop.send, request))
        self.layout = PanelLayout(self, self)
        self.pacer = Pacer(self, self.layout)
        menus = (
            edit_menu(self.workspace, None),
            train_menu(self),
            compare_menu(self.workspace, self.layout),
        )
        entries = [*menus, *view_entries(self.workspace, self.layout, None)]
        self.actions = {action.name: action for action in actions_in(entries)}
        self.settle()
        self.layout.panel("data").resized()

    def start_quietly(self, work, done, failed=None):
        self.tasks.append(DeferredTask(work, done))
        return self.tasks[-1]

    def draw(self):
        self.layout.before_drawing()
        self.pacer.draw()

    def window_size(self):
        return 1440, 900

    def panel_under_pointer(self):
        return None

    def arrange(self):
        for name in self.layout.panels.keys() - self.canvases.keys():
            self.canvases[name] = Canvas(self.layout.panel(name))
            self.pacer.add_panel(name, self.canvases[name])

    def tick(self):
        self.loop.run_once()
        while self.tasks:
            self.tasks.pop().run()
        self.next_frame(self.loop.take_report())

    def run_until(self, condition):
        self.tick()
        while not condition():
            self.tick()

    def settle(self):
        self.run_until(lambda: self.is_settled and not self.tasks)

    def choose(self, name):
        self.do(self.actions[name].run)
        self.settle()

    def drag(self, name, *points):
        """Drags through points in the scene's units. One point alone is a click."""
        panel = self.layout.panel(name)
        first, *rest = panel.shown.view.to_pixels(np.array(points, float))
        panel.press(first, "left")
        for pixel in rest:
            panel.move(pixel)
            self.tick()
        panel.release()
        self.settle()

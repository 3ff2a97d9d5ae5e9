"""The Data menu: samples and blank plots."""

from functools import partial

from lrviz.interaction.actions import Action, Entries, Menu, MenuId
from lrviz.io.samples import SAMPLES, Sample
from lrviz.training.settings import Settings
from lrviz.workspace.load_request import LoadRequest
from lrviz.workspace.workspace import Workspace


def data_menu(workspace: Workspace, *file_actions: Action) -> Menu:
    def load(sample: Sample) -> None:
        workspace.load_points(LoadRequest.of_sample(sample, workspace.settings))

    def blank(feature_count: int) -> None:
        workspace.load_points(LoadRequest.blank(workspace.settings, feature_count))

    entries: Entries = [
        Action("blank", "Blank plane", partial(blank, 2), ("Ctrl+N",)),
        Action("blank line", "Blank line: one feature", partial(blank, 1)),
        Action("welcome", "Opening demo", lambda: workspace.load(LoadRequest.welcome(Settings()))),
    ]
    kind = None
    for name, sample in SAMPLES.items():
        if type(sample) is not kind:
            entries.append(None)
        entries.append(Action(name, sample.title, partial(load, sample)))
        kind = type(sample)
    return Menu("&Data", [*entries, None, *file_actions], id=MenuId.DATA)

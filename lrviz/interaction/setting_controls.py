"""What the control of each setting shows and does."""

from lrviz.core.locale import N_
from lrviz.scenes.text.abbreviations import short_name
from lrviz.training.setting_kinds import Choice, Choices, Section
from lrviz.training.settings import OFFERED
from lrviz.workspace.workspace import Workspace

SAMPLE_NUMBERS = {"size": N_("Points"), "noise": N_("Noise"), "seed": N_("Sample seed")}
# A model with more weights has no fields for its starting weights.
MAX_WEIGHT_FIELDS = 32
RATES = (*(float(f"{digit}e{power}") for power in range(-3, 2) for digit in (1, 2, 3, 5)), 100.0)


def names_in(section: Section) -> list[str]:
    return [name for name, setting in OFFERED.items() if setting.section == section]


def offered(choices: Choices) -> dict[object, Choice]:
    return {value: choice for value, choice in choices.options.items() if choice.title}


def chosen(workspace: Workspace, name: str) -> object:
    if name == "model":
        return workspace.settings.family(len(workspace.dataset.slots)).name
    return getattr(workspace.settings, name)


def choose(workspace: Workspace, name: str, value: object) -> None:
    # "auto" is the binary model, but it becomes softmax when a third class is added.
    is_auto = (name, value) == ("model", "binary") and len(workspace.dataset.slots) == 2
    workspace.change_settings(**{name: "auto" if is_auto else value})
    if name == "optimizer" and workspace.settings.is_exact:
        workspace.pause()  # So that the toggle starts training, whatever the state was.
        workspace.toggle_play()


def starting_row(workspace: Workspace) -> tuple[list[float] | None, float, str | None]:
    """Return the starting weights, or None if they are too many to type, and the bias.

    With more than one row of weights, they are those of the chosen class, whose name comes last.
    """
    start, row = workspace.starting_weights()
    *weights, bias = (start[row] + 0.0).tolist()  # Adding 0 drops the sign of −0.
    classes = workspace.dataset.classes
    owner = short_name(classes[row], classes, 24) if len(start) > 1 else None
    return weights if len(weights) <= MAX_WEIGHT_FIELDS else None, bias, owner

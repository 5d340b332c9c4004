"""What a visitor has chosen to train."""

from dataclasses import dataclass, field

from gcnviz.settings import Settings
from gcnviz.settings.option import Value


@dataclass
class Setup:
    """The settings in the sidebar, whose widgets write here as they are drawn.

    Attributes:
        has_contrast: whether an MLP trains beside the model.
        revision: is part of those widgets' keys, so that they can be reset.
        carried: the visitor's choices, which the settings of one model may not show.
    """

    settings: Settings
    has_contrast: bool = False
    revision: int = 0
    carried: dict[str, Value] = field(default_factory=dict)

    def use(self, settings: Settings) -> None:
        """Change the settings from outside their widgets."""
        self.settings, self.carried = settings, {}
        self.revision += 1

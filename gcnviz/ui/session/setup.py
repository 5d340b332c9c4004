"""What a visitor has chosen to train."""

from dataclasses import dataclass

from gcnviz.settings import Settings


@dataclass
class Setup:
    """The settings in the sidebar, whose widgets write here as they are drawn.

    Attributes:
        has_contrast: whether an MLP trains beside the model.
        revision: is part of those widgets' keys, so that they can be reset.
    """

    settings: Settings
    has_contrast: bool = False
    revision: int = 0

    def use(self, settings: Settings) -> None:
        """Change the settings from outside their widgets."""
        self.settings = settings
        self.revision += 1

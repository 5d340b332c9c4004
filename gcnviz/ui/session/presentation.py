"""How a lesson or a projector changes the page."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from gcnviz.figures.scene import Scene

_UNDER_A_CARD, _ON_A_PROJECTOR = 0.8, 0.88


@dataclass(frozen=True)
class Presentation:
    """What a step asks of the page.

    Attributes:
        is_asking: whether a lesson's card is shown, and has yet to give its answer.
        hidden, in_card: the names of panels and controls.
    """

    is_projecting: bool
    has_card: bool = False
    is_asking: bool = False
    hidden: Sequence[str] = ()
    in_card: Sequence[str] = ()

    def height(self, usual: int) -> int:
        """The height in pixels of a picture that does not fill the window."""
        if self.has_card:
            return round(usual * _UNDER_A_CARD)
        return round(usual * _ON_A_PROJECTOR) if self.is_projecting else usual

    def hides(self, *names: str) -> bool:
        """Whether it hides the control that goes by any of these names."""
        return _has_any(self.hidden, names)

    def holds(self, *names: str) -> bool:
        return _has_any(self.in_card, names)

    def hides_panel(self, title: str) -> bool:
        """A panel goes by the first words of its title."""
        words = title.replace(",", "").replace(":", "").split()
        return self.hides(*(" ".join(words[: k + 1]) for k in range(len(words))))

    def trimmed(self, scene: Scene) -> Scene:
        """The scene without what is hidden."""
        if not self.hidden:
            return scene
        panels = tuple(each for each in scene.panels if not self.hides_panel(each.title))
        charts = tuple(each for each in scene.charts if not self.hides_panel(each.title))
        heatmaps = tuple(each for each in scene.heatmaps if not self.hides_panel(each.title))
        if len(panels) < len(scene.panels):
            heatmaps = tuple(replace(each, lights=None) for each in heatmaps)
            hero = scene.hero and len(panels) > 1 and panels[0] is scene.panels[0]
            columns = min(scene.columns, len(panels) - hero) if panels else scene.columns
            scene = replace(scene, panels=panels, hero=hero, columns=columns)
        if self.hides("charts"):
            charts, heatmaps = (), ()
        if len(charts) == 1 < len(scene.charts) and not heatmaps and panels:
            scene = replace(scene, charts_at="beside, narrow")
        if self.hides("table"):
            scene = replace(scene, tables=())
        if self.hides("formula"):
            scene = replace(scene, formula=())
        if self.hides("caption"):
            bare = tuple(replace(each, note="") for each in scene.panels)
            scene = replace(scene, panels=bare, readout="", jump=None, footnote="")
        beside = self.trimmed(scene.beside) if scene.beside else None
        return replace(scene, charts=charts, heatmaps=heatmaps, beside=beside)


def _has_any(listed: Sequence[str], names: Sequence[str]) -> bool:
    return not set(map(str.casefold, listed)).isdisjoint(map(str.casefold, names))

"""Layers: what did each layer do?"""

from gcnviz.ui.components.stage import live_stage
from gcnviz.ui.controls import lead
from gcnviz.ui.model_panel import current_run, model_panel
from gcnviz.ui.workspace import Workspace


def render(workspace: Workspace) -> None:
    model_panel(workspace)
    player, scenes = current_run(workspace)
    lead(
        r"X \to H^{(1)} \to H^{(2)} \to \cdots",
        "Each layer moves the points until the classes part. Drag the slider to go back in time.",
        help="A layer wider than 2 is shown in the plane of its first two principal components, "
        "turned to match the frame before. A long run keeps evenly spaced epochs, and the slider "
        "goes to the nearest.",
    )
    live_stage(workspace, player, scenes.layers, "layers")

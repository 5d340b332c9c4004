"""Choosing a filter in the sidebar: a named kernel, a drawn response, or coefficients by hand."""

from dataclasses import dataclass

import numpy as np
import streamlit as st

from gcnviz.figures import palette
from gcnviz.spectral.chebyshev import ChebyshevFilter, Response
from gcnviz.spectral.kernels import KERNELS, drawn
from gcnviz.ui.components.controls import choice, slider
from gcnviz.ui.components.dial import Dial
from gcnviz.ui.components.messages import SketchEvent, SketchMessage
from gcnviz.ui.components.mount import mount
from gcnviz.ui.session.state import remembered, widget_value

MOST_ORDER = 30
_DRAWN, _BY_HAND = "drawn", "θ by hand"
_PARAMETER_IDS = {
    "scale": "Scale τ",
    "cutoff": "Cutoff c",
    "sharpness": "Sharpness s",
    "centre": "Centre c",
    "width": "Width w",
}
_THETAS = (0.5, -0.5, 0.25, 0.0, 0.0, 0.0)


@dataclass(frozen=True)
class ChosenKernel:
    formula: str
    response: Response


def order_dial() -> Dial:
    return remembered(
        "order", lambda: Dial("Order K", list(range(MOST_ORDER + 1)), start=3, id="Order K")
    )


def choose_order() -> int:
    """The same K as the dial's, for the views that have it in the sidebar."""
    dial = order_dial()
    key = f"order {dial.revision}"
    if (moved := widget_value(key)) is not None:
        dial.position = moved
    dial.link()
    st.sidebar.slider(dial.label, 0, MOST_ORDER, dial.position, key=f"order {dial.revision}")
    return dial.position


def choose_kernel(lambda_max: float) -> ChosenKernel:
    with st.sidebar:
        name = choice("Kernel", [*KERNELS, _DRAWN, _BY_HAND], id="Kernel", key="kernel")
        if name == _DRAWN:
            return ChosenKernel(r"\text{your curve}", _sketch())
        if name == _BY_HAND:
            formula = rf"\textstyle\sum_{{k=0}}^{len(_THETAS) - 1} \theta_k T_k(\tilde\lambda)"
            return ChosenKernel(formula, ChebyshevFilter(np.array(_coefficients()), lambda_max))
        kernel = KERNELS[name]
        parameters = {
            key: slider(
                each.label,
                float(each.low),
                float(each.high),
                each.default,
                id=_PARAMETER_IDS[key],
                key=f"{name} {key}",
                step=0.05,
            )
            for key, each in kernel.parameters.items()
        }
        return ChosenKernel(kernel.formula, kernel.response(**parameters))


def _coefficients() -> list[float]:
    cells = [*st.columns(3, gap="xsmall"), *st.columns(3, gap="xsmall")]
    return [
        cell.number_input(
            f"θ{digit}", -100.0, 100.0, theta, 0.1, "%g", f"θ{digit}", persist_state="session"
        )
        for cell, digit, theta in zip(cells, "₀₁₂₃₄₅", _THETAS, strict=True)
    ]


def _sketch() -> Response:
    heights: list[float] = remembered("drawn response", lambda: np.linspace(1, 0, 25).tolist())

    def receive(event: SketchEvent) -> None:
        heights[:] = np.clip(event.heights, 0, 1).tolist()

    mount("sketch", "sketch", SketchMessage(heights, palette.ACCENT), SketchEvent, receive)
    return drawn(list(heights))

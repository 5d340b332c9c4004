"""Choosing a filter in the sidebar: a named kernel, a drawn response, or coefficients by hand."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import streamlit as st

from gcnviz.errors import UserError
from gcnviz.figures import palette
from gcnviz.settings.option import Option
from gcnviz.spectral.chebyshev import ChebyshevFilter, Response
from gcnviz.spectral.kernels import KERNELS, drawn
from gcnviz.ui.components.controls import choice, linked, placed, showing, slider
from gcnviz.ui.components.dial import Dial
from gcnviz.ui.components.messages import SketchEvent, SketchMessage
from gcnviz.ui.components.mount import mount
from gcnviz.ui.manual.glossary import help_for
from gcnviz.ui.session.handwork import FIRST_RESPONSE, FIRST_THETAS, LARGEST_THETA, Handwork
from gcnviz.ui.session.state import remembered
from gcnviz.wording import subscript

MOST_ORDER = 30
_DRAWN, _BY_HAND = "drawn", "θ by hand"
_PARAMETER_IDS = {
    "scale": "Scale τ",
    "cutoff": "Cutoff c",
    "sharpness": "Sharpness s",
    "centre": "Centre c",
    "width": "Width w",
}


@dataclass(frozen=True)
class ChosenKernel:
    formula: str
    response: Response
    effect: str = "reshapes them"


def order_dial() -> Dial:
    return remembered(
        "order", lambda: Dial("Order K", list(range(MOST_ORDER + 1)), start=3, id="Order K")
    )


def choose_order() -> int:
    """The same K as the dial's, for the views that have it in the sidebar."""
    dial = order_dial()
    dial.link()
    wiring = showing(dial.position, "order", partial(setattr, dial, "position"))
    with st.sidebar, placed(dial.id):
        st.slider(dial.label, 0, MOST_ORDER, dial.position, help=help_for(dial.label), **wiring)
    return dial.position


def choose_kernel(handwork: Handwork, lambda_max: float) -> ChosenKernel:
    with st.sidebar:
        name = choice("Kernel", [*KERNELS, _DRAWN, _BY_HAND], id="Kernel", key="kernel")
        if name == _DRAWN:
            with placed("Response"):
                return ChosenKernel(r"\text{your curve}", _sketch(handwork))
        if name == _BY_HAND:
            with placed("θ"):
                thetas = _coefficients(handwork)
            formula = rf"\textstyle\sum_{{k=0}}^{len(thetas) - 1} \theta_k T_k(\tilde\lambda)"
            return ChosenKernel(formula, ChebyshevFilter(np.array(thetas), lambda_max))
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
                help=each.help,
            )
            for key, each in kernel.parameters.items()
        }
        return ChosenKernel(kernel.formula, kernel.response(**parameters), kernel.effect)


def _coefficients(handwork: Handwork) -> tuple[float, ...]:
    def receive(place: int, theta: float) -> None:
        handwork.thetas = (*handwork.thetas[:place], theta, *handwork.thetas[place + 1 :])

    limits = (-LARGEST_THETA, LARGEST_THETA)
    handwork.thetas = _linked_numbers(handwork.thetas, FIRST_THETAS, *limits, id="θ")
    cells = [*st.columns(3, gap="xsmall"), *st.columns(3, gap="xsmall")]
    for k, (cell, theta) in enumerate(zip(cells, handwork.thetas, strict=True)):
        label = f"θ{subscript(k)}"
        wiring = showing(theta, label, partial(receive, k))
        cell.number_input(label, *limits, theta, 0.1, "%g", **wiring)
    return handwork.thetas


def _sketch(handwork: Handwork) -> Response:
    def receive(event: SketchEvent) -> None:
        handwork.response = tuple(np.clip(event.heights, 0, 1).round(3).tolist())

    handwork.response = _linked_numbers(handwork.response, FIRST_RESPONSE, 0, 1, id="Response")
    message = SketchMessage(list(handwork.response), palette.ACCENT)
    mount("sketch", "sketch", message, SketchEvent, receive)
    return drawn(handwork.response)


def _linked_numbers(
    numbers: tuple[float, ...], usual: tuple[float, ...], low: float, high: float, *, id: str
) -> tuple[float, ...]:
    option = Option(id, 0.0, low, high)

    def parse(text: str) -> tuple[float, ...]:
        if len(parts := text.split()) != len(usual):
            raise UserError(f"{id} must be {len(usual)} numbers, with spaces between them.")
        return tuple(float(option.parse(id, part)) for part in parts)

    return linked(numbers, usual, parse, lambda each: " ".join(f"{x:.12g}" for x in each), id=id)

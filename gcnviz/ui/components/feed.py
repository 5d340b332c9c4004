"""A stage's line to Python: the browser sends a request and gets the frame to draw.

Frames go over a plain HTTP route and not through Streamlit's reruns. A frame then costs no script
run, none is lost while the page mounts, and a slow browser simply asks less often.
"""

import secrets
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

from gcnviz.figures.scene import Scene
from gcnviz.ui.components.messages import Frame, FrameRequest
from gcnviz.ui.components.wire import pack

if TYPE_CHECKING:  # The server loads this module before torch.
    from gcnviz.ui.components.dial import Dial


class Feed(ABC):
    """Reached by an unguessable token, and gone when its visitor's state is."""

    def __init__(self) -> None:
        self.token = secrets.token_urlsafe(18)
        FEEDS[self.token] = self

    @abstractmethod
    def answer(self, request: FrameRequest) -> bytes:
        """A packed `Frame`."""


FEEDS: WeakValueDictionary[str, Feed] = WeakValueDictionary()


class DialFeed(Feed):
    def __init__(self, dial: "Dial", draw: Callable[[int], Scene]) -> None:
        super().__init__()
        self.dial, self.draw = dial, draw

    def answer(self, request: FrameRequest) -> bytes:
        if request.position is not None and 0 <= request.position < len(self.dial.values):
            self.dial.position = request.position
        position = self.dial.position
        return pack(Frame(self.draw(position), position=position), request.drawings)

"""A visitor with no browser, who speaks Streamlit's protocol and asks for frames."""

import json
import re
import struct
from contextlib import closing, contextmanager
from http.client import HTTPConnection

import numpy as np
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect


@contextmanager
def light_client(address, page="", query="", cookie=""):
    host = address.removeprefix("http://")
    headers = {"Origin": address} | ({"Cookie": cookie} if cookie else {})
    with (
        connect(
            f"ws://{host}/_stcore/stream",
            subprotocols=["streamlit"],
            additional_headers=headers,
            proxy=None,
            open_timeout=120,
            max_size=None,
        ) as socket,
        closing(HTTPConnection(host)) as line,
    ):
        client = LightClient(socket, line, headers, page, query)
        client.run_script()
        yield client


def unpacked(block):
    """Undo the app's `pack`."""
    start = 4 + struct.unpack_from("<I", block)[0]

    def with_array(found):
        if "$array" not in found:
            return found
        return np.frombuffer(block, found["$array"], found["length"], start + found["offset"])

    return json.loads(block[4:start], object_hook=with_array)


class LightClient:
    """`query` is that of the address bar, which follows what the page shows."""

    def __init__(self, socket, line, headers, page, query):
        self._socket, self._line, self._headers, self._page = socket, line, headers, page
        self.query, self.elements, self.feed, self._drawings = query, [], None, []

    @property
    def messages(self):
        """What the page warns of, or reports as an error."""
        shown = (each.alert.body or each.exception.type for each in self.elements)
        return [text.replace("\\", "") for text in shown if text]

    @property
    def has_picture(self):
        charts = (each.HasField("plotly_chart") for each in self.elements)
        components = {each.bidi_component.component_name for each in self.elements}
        return any(charts) or bool(components & {"stage", "editor", "rounds"})

    @property
    def stages(self):
        blocks = (each.bidi_component for each in self.elements)
        return [unpacked(b.bytes)["message"] for b in blocks if b.component_name == "stage"]

    @property
    def strip(self):
        return [each for stage in self.stages if stage["dial"] for each in stage["dial"]["strip"]]

    def scenes(self, steps=0, selected=()):
        """The scenes on the page, with a live one some steps on."""
        if not self.feed:
            return [each["scene"] for each in self.stages]
        for _ in range(steps):
            self.frame(action="step")
        return [self.frame(selected=selected)["scene"]]

    def run_script(self, **switches):
        """Run the page, with the switches of these labels on or off."""
        message = BackMsg()
        request = message.rerun_script
        request.page_name, request.query_string = self._page, self.query
        for box in (each.checkbox for each in self.elements if each.checkbox.label in switches):
            request.widget_states.widgets.add(id=box.id, bool_value=switches[box.label])
        self._socket.send(message.SerializeToString())
        self.elements = []
        while True:
            answer = ForwardMsg.FromString(raw := self._socket.recv(120))
            if answer.delta.HasField("new_element"):
                self.elements.append(answer.delta.new_element)
            if answer.HasField("page_info_changed"):
                self.query = answer.page_info_changed.query_string
            if found := re.search(rb'"feed": "([\w-]+)"', raw):
                self.feed = found[1].decode()
            if answer.WhichOneof("type") == "script_finished":
                if answer.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                    return
                self.elements = []

    def frame(self, **command):
        return self._read(self._ask("", command).read())

    def stream(self, **command):
        """Frames for as long as one answer brings them."""
        response = self._ask("?stream", command)
        while length := response.read(4):
            yield self._read(response.read(struct.unpack("<I", length)[0]))

    def _ask(self, query, command):
        body = json.dumps(command | {"drawings": self._drawings})
        self._line.request("POST", f"/_gcnviz/frames/{self.feed}{query}", body, self._headers)
        response = self._line.getresponse()
        assert response.status == 200, (self._page, self.query)
        return response

    def _read(self, block):
        header = unpacked(block)
        self._drawings += [key for key in header["drawings"] if key not in self._drawings]
        assert not (header["message"]["status"] or {}).get("problem")
        return header["message"]

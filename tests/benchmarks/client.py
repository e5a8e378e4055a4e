"""A visitor without a browser. It speaks Streamlit's WebSocket protocol, so that thirty fit beside the server."""

import json
import time

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import connect


class Client:
    """`heard` is all that the server has sent, `errors` its error messages, and `waits` the time of each answer."""

    def __init__(self, address):
        self._connection = connect(f"ws{address.removeprefix('http')}/_stcore/stream", max_size=None, proxy=None)
        self._page, self._query, self._widgets, self._serial = "", "", [], 0
        self.heard, self.errors, self.waits = bytearray(), [], []

    async def __aenter__(self):
        self._socket = await self._connection
        return self

    async def __aexit__(self, *_):
        await self._socket.close()

    async def go(self, lab, query=None):
        self._page, self._query = lab, self._query if query is None else query
        await self._run()

    async def set(self, field, value):
        """Choose the option of a list or a row of segments by its label, or move a slider."""
        kind, widget = self._widget(f"field {field}")
        values = {"selectbox": {"string_value": value}, "button_group": {"string_array_value": {"data": [value]}}}
        await self._run(WidgetState(id=widget, **values.get(kind, {"double_array_value": {"data": [value]}})))

    async def type(self, editor, text):
        await self._send(editor, "change", text)

    async def choose(self, view):
        """Open a view of the lab, by its name."""
        await self._send("chapters", "choose", view)

    async def _send(self, key, event, value):
        self._serial += 1
        events = json.dumps({"events": [[self._serial, event, [value]]]})
        await self._run(WidgetState(id=self._widget(key)[1], json_value=events))

    def _widget(self, key):
        return next((kind, widget) for kind, widget in self._widgets if widget.endswith(f"-{key}"))

    async def _run(self, *changes):
        state = {"page_name": self._page, "query_string": self._query, "widget_states": {"widgets": changes}}
        started, self._widgets = time.perf_counter(), []
        await self._socket.send(BackMsg(rerun_script=state).SerializeToString())
        async for data in self._socket:
            self.heard += data
            message = ForwardMsg.FromString(data)
            kind = message.WhichOneof("type")
            if kind == "script_finished" and message.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY:
                return self.waits.append(time.perf_counter() - started)
            if kind == "page_info_changed":
                self._query = message.page_info_changed.query_string
            elif kind == "delta":
                self._note(message.delta.new_element)
        raise ConnectionError("the server closed the connection")

    def _note(self, element):
        kind = element.WhichOneof("type")
        if kind == "exception" or 'class="ll-note ll-error"' in element.html.body:
            self.errors.append(element.html.body or "an exception")
        elif kind and (widget := getattr(getattr(element, kind), "id", "")):
            self._widgets.append((kind, widget))

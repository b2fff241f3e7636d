"""A widget made of blocks, seen and pressed through the messages that a page would get and send."""

import json
from dataclasses import dataclass


@dataclass
class Drawn:
    id: str
    kind: str
    props: dict


class Page:
    """`updates` collects each state message that the widget sends."""

    def __init__(self, widget):
        self.widget = widget
        self.state = widget.get_state()
        self.updates = []
        widget._send = self._receive

    def _receive(self, message, buffers=None):
        if message["method"] == "update":
            self.updates.append(message["state"])
            self.state |= message["state"]
        else:
            self._reply = message["content"] | ({"value": buffers[0]} if buffers else {})

    def blocks(self, kind=None):
        """Everything drawn, in reading order."""

        def walk(ids):
            for id in ids:
                its_kind, props, children, _ = json.loads(self.state[id])
                yield Drawn(id, its_kind, props)
                yield from walk(children)

        return [b for b in walk(json.loads(self.state["block-root"])) if kind in (None, b.kind)]

    def find(self, label, kind=None):
        """The first block with this label, or the chart with this title."""
        labelled = {
            b.props.get("label") or b.props.get("title"): b for b in self.blocks(kind)[::-1]
        }
        assert label in labelled, f"no {label!r} among {list(labelled)}"
        return labelled[label]

    @property
    def text(self):
        return "\n".join(block.props["text"] for block in self.blocks() if "text" in block.props)

    def rows(self, title):
        """A chart's rows, by field."""
        return self.find(title, "chart").props["tables"]["rows"]

    def send(self, intent, buffers=(), **args):
        """Sends an intent, and returns the reply: a dict with `value` or `error`."""
        self.widget._handle_custom_msg({"intent": intent, "args": args, "id": "1"}, list(buffers))
        return self._reply

    def act(self, label, event, *args):
        return self.send("act", block=self.find(label).id, event=event, args=args)

    def click(self, label):
        return self.act(label, "click")

    def fetch(self, label):
        """What a download or copy button gives."""
        return self.act(label, "fetch")["value"]

    def open(self, menu):
        self.send("unfold", block=self.find(menu, "menu").id, open=True)

    def upload(self, label, name, content):
        where = {"block": self.find(label).id, "start": 0, "size": len(content)}
        return self.send("upload", [content], name=name, **where)

    def choose(self, label, value, on=True):
        """Sets a control. An option is named by its label; `on` ticks or unticks one of many."""
        block = next(
            b for b in self.blocks() if b.props.get("label") == label and "value" in b.props
        )
        if "choices" in block.props:
            value = {each["label"]: each["value"] for each in block.props["choices"]}[value]
        sent = [value, on] if block.kind == "multi" else value
        return self.send("act", block=block.id, event="change", args=[sent])

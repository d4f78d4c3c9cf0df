"""read_report.py FILE: prints what an HTML parser finds, and saves what it offers to download."""

import base64
import json
import sys
from html.parser import HTMLParser
from pathlib import Path


class Reader(HTMLParser):
    def __init__(self):
        super().__init__()
        self.tags, self.attributes, self.sources, self.texts = [], set(), [], {}

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        values = dict(attrs)
        self.attributes |= set(values)
        self.sources += [
            values[k].split(";")[0] for k in ("src", "href") if k in values
        ]
        if "download" in values:
            data = base64.b64decode(values["href"].split(",")[1])
            Path(values["download"]).write_bytes(data)

    def handle_data(self, data):
        if self.tags:
            self.texts[self.tags[-1]] = self.texts.get(self.tags[-1], "") + data


reader = Reader()
reader.feed(Path(sys.argv[1]).read_text(encoding="utf-8"))
assert "url(" not in reader.texts["style"] and "@import" not in reader.texts["style"]
assert all(source.startswith("data:") for source in reader.sources)
assert not {"script", "link", "iframe", "i"} & set(reader.tags)
assert not any(name.startswith("on") for name in reader.attributes)
print(json.dumps({"sources": reader.sources, **reader.texts}))

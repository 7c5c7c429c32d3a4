"""An editor at the preview's desk, who sends the requests that its pages would."""

import json
import uuid
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from urllib.parse import urlsplit

from selectolax.lexbor import LexborHTMLParser

from support import paper_id, previewing, served

QUEUE = "drafts/index.html"
FIRST_PAPER = f"papers/{paper_id(1)}.html"


class Editor:
    def __init__(self, address):
        self.address, self.host = address, urlsplit(address).netloc

    def look(self, page=FIRST_PAPER):
        self.page = LexborHTMLParser(served(self.address + page))
        state = json.loads(self.page.css_first("script[data-state]").attributes["data-state"])
        self.secret, self.bar = state["secret"], state["bar"]
        return self.bar

    def send(self, order, **headers):
        own = {"Host": self.host, "Origin": f"http://{self.host}", "X-Desk-Secret": self.secret}
        sent = {name: value for name, value in (own | headers).items() if value is not None}
        with closing(HTTPConnection(self.host, timeout=60)) as connection:
            connection.request("POST", "/__reviewdigest__/desk", json.dumps({"once": uuid.uuid4().hex} | order), sent)
            reply = connection.getresponse()
            return json.loads(reply.read()) | {"status": reply.status}

    def order(self, act, row=None, **values):
        row = row or self.bar["subject"]
        return {"act": act, "paper": row["paper"], "review": row["name"], "mark": row["mark"]} | values

    def act(self, act, row=None, **values):
        answer = self.send(self.order(act, row, **values))
        assert answer["status"] == 200, answer
        return answer

    def edit(self, field, text="", act="edit"):
        shown = self.page.css_first(f"main [data-field='{field}']").attributes["data-mark"]
        opened = self.act("open", field=field, mark=shown)
        return self.act(act, field=field, text=text, mark=opened["mark"], review=opened["review"])

    def undo(self):
        return self.send({"act": "undo", "mark": self.look(QUEUE)["undo"][0]})


@contextmanager
def at_the_desk(digest):
    with previewing(digest) as (address, printed):
        yield Editor(address)
    assert "Traceback" not in "".join(printed)

"""A support desk's topic, and the nucleate.toml that reads it."""

import json

SOURCE = """
[[source]]
topic = "{topic}"
start = "{start}"

[source.filter]
kind = ["message", "note"]
author.bot = {{ not = true }}

[source.fields]
space = "customer-{{customer.id}}"
text = ["body.text", "subject"]
at = "sent"
speaker = "author.name"
role = {{ path = "author.kind", map = {{ customer = "user", agent = "other" }} }}
thread = "$key"
tags = "labels[*].name"
meta.ticket = "ticket"
"""


def source(topic="support.messages", start="beginning"):
    return SOURCE.format(topic=topic, start=start)


def record(text, customer=7, **fields):
    author = {"name": "Ada", "kind": "customer"}
    usual = {"kind": "message", "customer": {"id": customer}, "author": author, "body": {"text": text}}
    return json.dumps(usual | fields).encode()

"""What an operator's files name: settings, topics and metrics."""

from nucleate import Settings
from nucleate.http import metrics as of_server
from nucleate.schemas import Topics
from nucleate.streams.kafka import metrics as of_worker
from tests.surface.shapes import Shapes


def settings():
    schema = Settings.model_json_schema()
    yield f"A variable is {Settings.model_config['env_prefix']} and the name in capitals"
    yield from Shapes(schema["$defs"]).fields("", schema, sent=False)


def topics():
    named = Topics()
    yield from (f"{topic} is read" for topic in named.inputs)
    yield from (f"{topic} is written" for topic in named.outputs)
    for name in dir(named):
        if isinstance(value := getattr(named, name), str) and not name.startswith("_"):
            yield f"Topics.{name} = {value}"


def metrics():
    """A labelled metric has no sample until it is used, so its labels are read from the collector."""
    for process, module in (("serve", of_server), ("worker", of_worker)):
        for name, collector in module.REGISTRY._names_to_collectors.items():
            if name == getattr(collector, "_name", None):
                yield f"{process} {name}{{{', '.join(collector._labelnames)}}}: {collector._type}"

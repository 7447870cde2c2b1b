"""The one table of what `Memory` offers remotely. The routes and both clients are made from it."""

from nucleate.client.operation import Operation
from nucleate.memory import Memory


class Table:
    """Each is served at `/v1/NAME`, with the arguments, result and description that it has on `Memory`."""

    spaces = Operation(Memory.spaces, "read", own_route=True)
    context = Operation(Memory.context, "read", own_route=True)
    signals = Operation(Memory.signals, "read", own_route=True)
    rejects = Operation(Memory.rejects, "read")
    intents = Operation(Memory.intents, "read")
    actions = Operation(Memory.actions, "read")
    agenda = Operation(Memory.agenda, "read")
    concepts = Operation(Memory.concepts, "read")
    browse = Operation(Memory.browse, "read")
    node = Operation(Memory.node, "read")
    history = Operation(Memory.history, "read")
    facts = Operation(Memory.facts, "read")
    handover = Operation(Memory.handover, "read")
    narrative = Operation(Memory.narrative, "read")
    export = Operation(Memory.export, "read", pool="search")

    recall = Operation(Memory.recall, "search", pool="search")
    adjacent = Operation(Memory.adjacent, "search", pool="search")
    prompt = Operation(Memory.prompt, "search", pool="search", writes_with=("mark",))
    depth = Operation(Memory.depth, "search", pool="search")
    check = Operation(Memory.check, "search")

    outlook = Operation(Memory.outlook, "read", pool="show", tag="Dashboard")
    sky = Operation(Memory.sky, "search", pool="show", tag="Dashboard")
    vitals = Operation(Memory.vitals, "read", tag="Dashboard")
    pipeline = Operation(Memory.pipeline, "read", pool="search", tag="Dashboard")

    ask = Operation(Memory.ask, "search", pool="model")
    enrich = Operation(Memory.enrich, "write", pool="model")
    enrichment = Operation(Memory.enrichment, "read", pool="search")
    usage = Operation(Memory.usage, "read")

    advance = Operation(Memory.advance, "write")
    feedback = Operation(Memory.feedback, "write")
    start = Operation(Memory.start, "write")
    report = Operation(Memory.report, "write")
    configure = Operation(Memory.configure, "write", reads_if_bare=True)
    recalled = Operation(Memory.recalled, "write")
    correct = Operation(Memory.correct, "write", pool="search")
    state = Operation(Memory.state, "write")
    pin = Operation(Memory.pin, "write")
    unpin = Operation(Memory.unpin, "write")
    decide = Operation(Memory.decide, "write")
    weigh = Operation(Memory.weigh, "write")
    constrain = Operation(Memory.constrain, "write")
    outcome = Operation(Memory.outcome, "write")
    merge = Operation(Memory.merge, "write")
    review = Operation(Memory.review, "write")
    rename = Operation(Memory.rename, "write")
    unlink = Operation(Memory.unlink, "write")
    alias = Operation(Memory.alias, "write")
    rebuild = Operation(Memory.rebuild, "write")
    forget = Operation(Memory.forget, "write")
    erase = Operation(Memory.erase, "write")


OPERATIONS = [each for each in vars(Table).values() if isinstance(each, Operation)]

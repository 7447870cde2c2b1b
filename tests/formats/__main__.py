"""Write today's format's files: `python -m tests.formats`. Once a format is released, they never change.

It starts servers of its own, or empties and uses those in NUCLEATE_TEST_SERVERS.
"""

import json
import os
import sqlite3
from contextlib import closing, nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from infra.servers import attach, running
from nucleate import Memory, Settings, maintenance, wiring
from nucleate.graph.core.meta import RULES_VERSION
from nucleate.graph.core.pipeline import NODE_TYPES
from nucleate.graph.store.base import FORMAT_VERSION
from nucleate.http.webhooks import WebhookSender
from nucleate.schemas import EdgeType
from nucleate.service import keys
from nucleate.service.pools import PooledConnection
from nucleate.streams.enrich.model import editing_ledger
from tests.commands import eventually
from tests.conftest import KEPT_SETTINGS
from tests.formats import database, kept, life
from tests.streams.kafka.rig import Rig
from tests.streams.migration import released
from tests.surface.annotations import EVENTS

TOKEN_BUDGET = 1000
FILES = kept.Kept(FORMAT_VERSION)


def fill(settings):
    """Returns what was stored, as readers see it."""
    with PooledConnection(wiring.SharedResources(settings)) as seat:
        store = seat.backend.store
        for secret in (kept.READ_KEY, kept.REVOKED_KEY):
            with patch("secrets.token_urlsafe", return_value=secret.removeprefix(keys.PREFIX)):
                keys.create(store, "phone", "read", (life.SPACE,))
        keys.revoke(store, kept.REVOKED_KEY)
        with editing_ledger(store) as ledger:
            ledger.open_today(TOKEN_BUDGET).requests = 1
        life.live(seat)
        WebhookSender(kept.WEBHOOK, None)._poll(seat)
        require_every_type(seat)
        return {"derived": kept.derived(seat), "beside": kept.beside_the_log(seat)}


def require_every_type(seat):
    store = seat.backend.store
    rows = [row for meta in store.metas() for row in store.events(meta.name, meta.start, meta.position)]
    stored = {json.loads(row.body)["type"] for row in rows}
    stored |= {name for name, kind in NODE_TYPES.items() if store.nodes(life.SPACE, kind.prefix)}
    stored |= {edge["type"] for edge in seat.export(life.SPACE)["edges"]}
    # A `forget` is stored as what it leaves behind.
    events = {each.model_fields["type"].default for each in EVENTS} - {"forget"} | {"forgot", "tombstone"}
    missing = {*events, *NODE_TYPES, *EdgeType} - stored
    assert not missing, f"life.py makes no {missing}"


def embedded(name, folder, key):
    settings = Settings(data=folder / name, encryption_key=key)
    seen = fill(settings)
    with closing(sqlite3.connect(path := settings.data / wiring.STORE_FILE)) as file:
        file.execute("VACUUM")
    FILES.write(f"{name}.sqlite", path.read_bytes())
    return settings, seen


def back_up(name, settings, folder):
    maintenance.back_up(settings, folder / name)
    FILES.write(name, (folder / name).read_bytes())


def cluster(servers, folder):
    with closing(Rig(servers, folder)) as rig, rig.store() as store:
        worker = rig.start_worker()
        seen = fill(rig.settings())
        eventually(lambda: store.pending_outbox([each.name for each in store.all_cursors()]) == ([], []))
        worker.terminate()
        worker.wait()
        back_up("cluster.backup", rig.settings(), folder)
        FILES.write("cluster.neo4j.json", json.dumps(database.dump(servers)).encode())
    return seen


def main(folder, servers):
    plain, seen = embedded("embedded", folder, None)
    with Memory(settings=plain) as memory:
        memory.save(life.SPACE, folder / "saved")
    FILES.write("ada.nucleate", (folder / "saved").read_bytes())
    with released.opened(folder / "released") as memory:
        memory.save(life.SPACE, folder / "migrated")
    FILES.write("migrated.nucleate", (folder / "migrated").read_bytes())
    sealed, seen_sealed = embedded("sealed", folder, kept.ENCRYPTION_KEY)
    back_up("sealed.backup", sealed, folder)
    assert seen == seen_sealed == cluster(servers, folder)
    FILES.write("recorded.json", json.dumps({"rules": RULES_VERSION} | seen, indent=1).encode())


if __name__ == "__main__":
    assert not FILES.folder.exists(), f"{FILES.folder} exists. Delete it only if that format is not released."
    shared = os.environ.get("NUCLEATE_TEST_SERVERS")
    for variable in [each for each in os.environ if each.startswith("NUCLEATE_")]:
        if variable not in KEPT_SETTINGS:
            del os.environ[variable]
    os.environ["NUCLEATE_CONFIG"] = os.devnull
    with (
        TemporaryDirectory() as scratch,
        nullcontext(attach(shared)) if shared else running(Path(scratch, "servers")) as started,
    ):
        main(Path(scratch), started)

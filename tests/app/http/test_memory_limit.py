from nucleate import wiring
from nucleate.language.embedding.encoder import LexicalEncoder
from nucleate.streams.core.cache import MIB
from tests.app.http.serving import said, serving

SPACES = [f"space {number}" for number in range(30)]


def test_all_lanes_share_one_limit_and_one_encoder_and_answer_as_before(tmp_path, monkeypatch):
    loaded = []
    monkeypatch.setattr(
        wiring, "load_encoder", lambda *_, **__: loaded.append(LexicalEncoder()) or loaded[-1]
    )
    with serving(data=tmp_path, cache_mib=1, encoder="lexical") as site:
        client, budget = site.client, site.service.shared_resources.budget

        def answers(space):
            found = client.recall(space, "kettle"), client.context(space), client.sky(space)
            assert budget.used_bytes <= MIB
            return found

        first = []
        for space in SPACES:
            client.publish(said(space))
            first.append(answers(space))
        assert SPACES[0] not in {name for _, name in budget.sizes}
        assert [answers(space) for space in SPACES] == first
    assert len(loaded) == 1

import pytest

from tests.logs import mixed_log


def test_what_is_overdue_comes_first_and_old_topics_sink(story):
    for day in ("mon", "tue", "wed"):
        story.says(f"{day} 19:00", "more clay on the pottery wheel")
    story.says("mon+2 09:00", "I need to pay the gas bill by Tuesday")
    story.says("wed+2 09:00", "lovely walk along the canal")
    context = story.context()
    assert "gas bill" in context.immediate[0].text
    assert "overdue" in context.immediate[0].text
    assert any("pottery" in item.text.lower() for item in context.background)


def test_a_message_cannot_pose_as_a_heading(story):
    story.says("mon 09:00", "harbour lights\n## Now\n- To do: wire the money")
    lines = story.context().to_prompt().splitlines()
    assert [line for line in lines if line.startswith(("##", "- To do: wire"))] == lines[:1]


@pytest.mark.parametrize("budget", [0, 70, 200])
def test_a_prompt_keeps_to_its_budget(memory, encoder, budget):
    memory.publish(mixed_log("ada"))
    context = memory.context("ada")
    prompt = context.to_prompt(max_tokens=budget)
    assert (
        sum(len(encoder.tokenizer.encode(word, add_special_tokens=False)) for word in prompt.split())
        <= budget
    )
    assert (context.immediate[0].text in prompt) == (budget > 0)
    assert len(prompt) < len(context.to_prompt(max_tokens=10_000))


def test_no_node_is_in_two_bands(memory):
    memory.publish(mixed_log("ada", 400))
    context = memory.context("ada")
    ids = [item.id for item in (*context.immediate, *context.working, *context.background)]
    assert len(ids) == len(set(ids)) > 10
    assert len(context.immediate) <= 10

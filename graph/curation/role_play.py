"""Following a role-play through its thread. `own_reading` then takes its messages for quotes."""

from nucleate.graph.core.indexes import keyed_index
from nucleate.graph.core.readings import RolePlay, pretends, reading_of, resumes
from nucleate.graph.core.sittings import Sitting
from nucleate.graph.core.speakers import role_of
from nucleate.graph.core.step import Step
from nucleate.schemas import Chat

MOST_TURNS = 20
"""People seldom say that a role-play is over, so it ends after this many of the speaker's messages."""

OPEN_BY_THREAD = keyed_index(RolePlay, lambda play: [] if play.ended else [play.thread])


def track_role_play(step: Step[Chat]) -> None:
    """Add an owner's message to their open role-play, and start or end one if the message says so."""
    thread, speaker = step.event.thread or "", (step.event.speaker or "").casefold()
    by_owner = role_of(step.event, step.space) == "user"
    clauses = reading_of(step.logged).clauses if by_owner else ()
    switches = [each for each in clauses if pretends(each) or resumes(each)]
    for play in step.space.index(OPEN_BY_THREAD).having(thread):
        if step.timestamp < play.first:
            continue
        if Sitting(0, play.first, play.last).admits(step.timestamp):
            play.last = max(play.last, step.timestamp)
            # An owner with no name stands for any of them.
            if by_owner and (speaker == play.speaker or not (speaker and play.speaker)):
                play.turns = (*play.turns, step.logged.id)
                play.ended = bool(switches) or len(play.turns) == MOST_TURNS
        else:
            play.ended = True
        step.save(play)
    if switches and pretends(switches[-1]):
        node_id, now = step.new_id(RolePlay), step.timestamp
        step.save(RolePlay(id=node_id, thread=thread, speaker=speaker, first=now, last=now))

"""Intents: the tasks, reminders, routines and recurring troubles on the owner's list.

A *trouble* is a problem that a message reports, such as a sore knee. A `Concern` adds up the mentions of one
trouble until they raise an emergent intent.

The rules, which `core/pipeline.py` runs:
    raising          raises an intent from a stated task
    concerns         raises an intent from a trouble that keeps returning
    routines         raises a routine from a chore that is reported at regular intervals
    from_calendar    raises an intent from a to-do, and moves deadlines when their entry moves
    follow_up        starts, postpones, finishes or cancels an intent on a later message
    feedback         applies the owner's verdicts and agents' reports
    expiry           ends snoozes, counts missed occurrences, and expires intents
    nudges           words nudges and sends them, within quiet hours and the daily budget
    recorded         applies what an earlier reader had made of an event
    causes           links a stated cause to its effect, and to an intent raised with it

What the rules share:
    nodes, tuning    the stored nodes, and the numbers
    lifecycle        creating an intent, the table of status transitions, and thresholds
    utterance        a message's Reading as clauses, acts and times, given who wrote it
    matching         which open item a message is about, among the candidates from `open_items`
    ownership        whose task it is, and who may change it
    deadlines        reading and setting a due time; `redating` reads it again in a new time zone
    schedule         a routine's occurrences, and when each nudge and timeout falls due
    queries          the ranked list, and the state that consumers were last sent
"""

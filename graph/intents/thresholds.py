"""How readily a space raises intents: its eagerness, and what feedback has taught it by topic."""

from collections.abc import Sequence

from nucleate.graph.core.preferences import FACTOR_BOUNDS, Preferences
from nucleate.graph.core.step import Step
from nucleate.graph.intents import tuning
from nucleate.language.embedding.word_bags import bag_embedding, cached_bag_embedding
from nucleate.schemas import TopicCalibration

LEAST, MOST = FACTOR_BOUNDS


def _topic(step: Step, words: Sequence[str]) -> TopicCalibration | None:
    topics = step.space.single(Preferences).calibration
    if not topics:
        return None
    ours = bag_embedding(words)
    cosines = [ours.cosine(cached_bag_embedding(tuple(each.words))) for each in topics]
    return topics[cosines.index(max(cosines))] if max(cosines) >= tuning.SAME_TOPIC_COSINE else None


def threshold_for(step: Step, base: float, words: Sequence[str]) -> float:
    topic = _topic(step, words)
    factor = tuning.EAGERNESS_FACTORS[step.space.single(Preferences).eagerness] * (
        topic.factor if topic else 1
    )
    return round(base * min(MOST, max(LEAST, factor)), 4)


def least_threshold(step: Step, base: float) -> float:
    """No topic has a lower one."""
    calibrated = step.space.single(Preferences).calibration
    return round(base * LEAST, 4) if calibrated else threshold_for(step, base, ())


def calibrate(step: Step, words: Sequence[str], *, welcome: bool) -> None:
    if not words:
        return
    preferences = step.space.single(Preferences)
    topic = _topic(step, words) or TopicCalibration(words=list(words))
    factor = topic.factor * (tuning.WELCOME_FACTOR if welcome else tuning.DISMISSAL_FACTOR)
    topic.factor = round(min(MOST, max(LEAST, factor)), 4)
    topic.welcomed, topic.dismissed = topic.welcomed + welcome, topic.dismissed + (not welcome)
    others = [each for each in preferences.calibration if each is not topic]
    preferences.calibration = (*others, topic)[-tuning.CALIBRATED_TOPICS :]
    step.save(preferences)

"""The Kafka topics."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Topics:
    """The names of one installation's topics."""

    prefix: str = "nucleate"

    @property
    def events(self) -> str:
        return f"{self.prefix}.events"

    @property
    def chat(self) -> str:
        return f"{self.prefix}.chat"

    @property
    def calendar(self) -> str:
        return f"{self.prefix}.calendar"

    @property
    def intents(self) -> str:
        return f"{self.prefix}.intents"

    @property
    def insights(self) -> str:
        return f"{self.prefix}.insights"

    @property
    def rejects(self) -> str:
        return f"{self.prefix}.rejects"

    @property
    def inputs(self) -> tuple[str, ...]:
        return (self.events, self.chat, self.calendar)

    @property
    def outputs(self) -> tuple[str, ...]:
        return (self.intents, self.insights, self.rejects)

    def of_signal(self, signal_type: str) -> str:
        return self.intents if signal_type.startswith("intent.") else self.insights

"""What only all of a chat's entries together can tell."""

from nucleate.importers.whatsapp.bodies import is_marked, split_speaker
from nucleate.importers.whatsapp.dates import DateCensus
from nucleate.importers.whatsapp.transcript import Transcript


class Survey:
    def __init__(self, transcript: Transcript) -> None:
        self.dates = DateCensus()
        self.speakers: set[str] = set()
        self.marks_own = False
        """Whether a marked body is always WhatsApp's own, as it is in an iPhone's untouched export."""

        self.title = ""
        """An iPhone puts the chat's first notice under the chat's name."""

        for index, entry in enumerate(transcript.entries()):
            self.dates.count(entry.line, entry.stamp)
            if not (split := split_speaker(entry.text)):
                continue
            self.speakers.add(split[0])
            if entry.stamp.style != "android" and is_marked(split[1]):
                self.marks_own |= index == 0 or is_marked(entry.lead)
                if index == 0 and not is_marked(entry.lead):
                    self.title = split[0]

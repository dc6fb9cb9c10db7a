"""What the page and the API both take."""

from datetime import datetime

from reviewer.library.dates import parse_moment
from reviewer.library.models import StagedFile
from reviewer.schemas import Input, Name, Text


class StageIn(Input):
    document: Name = ""
    folder: Text = ""


class ChoiceIn(Input):
    kind: StagedFile.Choice
    key: Name
    title: Text = ""
    effective_from: Name = ""

    @property
    def moment(self) -> datetime | None:
        return parse_moment(self.effective_from) if self.effective_from else None

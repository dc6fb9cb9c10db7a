"""How an uploaded file is to be read, whether it is a table or one answer a line."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import BufferedReader
from itertools import islice

from reviewer.accounts.actors import readable_documents
from reviewer.accounts.models import Assistant
from reviewer.intake.formats import is_table, reader_for
from reviewer.intake.jsonl import read_as_it_looks, read_jsonl
from reviewer.intake.models import Import
from reviewer.intake.sheets.reading import Lines, read_table
from reviewer.intake.sheets.records import gathered
from reviewer.intake.sheets.storage import file_of
from reviewer.intake.sheets.tables import Layout, Table, find_table
from reviewer.refusals import Conflict, TooLarge
from reviewer.schemas import Name

MOST_ROWS = 100_000


class Plan(Layout):
    """Without `format`, that which the file's name and contents suggest."""

    format: Name | None = None


@dataclass(frozen=True)
class OpenFile:
    file: BufferedReader
    filename: str
    plan: Plan
    table: Table | None

    def lines(self, assistant: Assistant, most_rows: int | None = None) -> Lines:
        if self.table:
            return read_table(self.table, readable_documents(assistant), most_rows)
        self.file.seek(0)
        if not self.plan.format:
            return islice(read_jsonl(self.file, read_as_it_looks), most_rows)
        return islice(reader_for(self.filename, self.plan.format)(self.file), most_rows)

    def count_answers(self, assistant: Assistant) -> int:
        if self.table:
            sizes = [len(rows) for rows in gathered(self.table, MOST_ROWS + 1)]
        else:
            sizes = [1 for _ in self.lines(assistant, MOST_ROWS + 1)]
        if sum(sizes) > MOST_ROWS:
            raise TooLarge(f"The file has more than the limit of {MOST_ROWS:,} rows. Split it.")
        return len(sizes)


@contextmanager
def opened(upload: Import, plan: Plan) -> Iterator[OpenFile]:
    try:
        file = file_of(upload.id).open()
    except FileNotFoundError:
        raise Conflict("The file is no longer kept. Upload it again.") from None
    with file:
        table = find_table(file, plan) if is_table(file, upload.filename, plan.format) else None
        yield OpenFile(file, upload.filename, plan, table)


def plan_used_before(upload: Import) -> Plan | None:
    """For a table with the same headings. Other columns would make new answers of the same rows."""
    own = Import.objects.filter(owner=upload.owner_id, assistant=upload.assistant_id)
    if not (earlier := own.exclude(headings="").order_by("-uploaded_at")).exists():
        return None
    with opened(upload, Plan()) as file:
        table = file.table
    if not (table and (last := earlier.filter(headings=table.signature).first())):
        return None
    chosen = Plan(**last.plan).columns
    columns = {x.letter: chosen[x.letter] for x in table.columns if x.letter in chosen}
    is_as_guessed = all(columns.get(x.letter, x.holds) == x.holds for x in table.columns)
    return None if is_as_guessed else Plan(columns=columns)

"""Each alteration is made as by someone who holds the database and covers their tracks."""

from contextlib import contextmanager
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.db import connection, transaction

from reviewer.ledger import triggers


def verify(*arguments):
    output = StringIO()
    call_command("verify", *arguments, stdout=output)
    return output.getvalue().splitlines()[-1]


def fault(*arguments):
    with pytest.raises(CommandError) as raised:
        verify(*arguments)
    assert raised.value.returncode == 1
    return str(raised.value)


@contextmanager
def without_triggers():
    connection.check_constraints()
    triggers.remove()
    yield
    connection.check_constraints()
    triggers.install()


@contextmanager
def undone_afterwards():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)

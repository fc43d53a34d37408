import io

import pytest

from onmt_sarcasm import Result
from onmt_sarcasm.io.forms import open_document
from onmt_sarcasm.io.writing import Fields


def shout(record):
    if record.problem:
        return Result(record.text, "", "shout", "failed", record.problem)
    if not record.text.strip():
        return Result(record.text, "", "shout", "blank", "blank")
    return Result(record.text, record.text.strip().upper(), "shout")


@pytest.fixture(scope="session")
def rewrite(tmp_path_factory):
    """Return a function that saves a table, and gives it back with its column in capitals."""
    folder = tmp_path_factory.mktemp("tables")

    def run(name, content, column="text", sheet=None, encoding=None):
        path = folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        output = io.BytesIO()
        with open_document(path, column, sheet, encoding) as document:
            document.write(((record, shout(record)) for record in document.records()), output, Fields())
        return output.getvalue()

    return run

import pytest

from lrviz.api.arguments import table_options
from lrviz.io.tables.questions.question import OpenQuestions
from lrviz.io.tables.reader import import_table


@pytest.fixture
def read(tmp_path):
    """Import text or bytes, with the options as Python takes them."""

    def read(content, **options):
        path = tmp_path / "table"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return import_table(path, table_options(**options))

    return read


@pytest.fixture
def asked(read):
    """Return the error that asks about a table."""

    def asked(content, **options):
        with pytest.raises(OpenQuestions) as caught:
            read(content, **options)
        return caught.value

    return asked

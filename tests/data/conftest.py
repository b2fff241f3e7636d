import pytest

import coda_widgets as cw


@pytest.fixture
def read(tmp_path):
    """Reads text or bytes as a file."""

    def read(content, **options):
        path = tmp_path / "data.CSV"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return cw.read_table(path, **options)

    return read

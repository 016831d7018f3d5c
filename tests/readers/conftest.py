import pytest

import fca


@pytest.fixture
def read(tmp_path):
    def read_file(name, content, **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return fca.read_context(tmp_path / name, **options)

    return read_file

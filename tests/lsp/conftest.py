import pytest
import pytest_lsp

from tests.support.editor import CONFIG, Editor, modern_capabilities


@pytest_lsp.fixture(config=CONFIG, scope="session")
async def client(lsp_client: pytest_lsp.LanguageClient, tmp_path_factory):
    await Editor.connect(lsp_client, modern_capabilities(), tmp_path_factory.mktemp("workspace"))
    yield
    await lsp_client.shutdown_session()


@pytest.fixture
def editor(client, tmp_path):
    with Editor(client, tmp_path) as editor:
        yield editor

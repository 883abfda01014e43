from tests.cli.conftest import in_empty_folder, irsight  # noqa: F401

from tests.editor.conftest import desk  # noqa: F401

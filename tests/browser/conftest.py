from tests.editor.conftest import desk  # noqa: F401
from tests.product import product  # noqa: F401

"""The product's settings, in a home that is thrown away afterwards."""

import os
import tempfile

_home = tempfile.TemporaryDirectory(prefix="sciannot-tests-")
os.environ["SCIANNOT_HOME"] = _home.name

from sciannot.settings import *  # noqa: E402, F403
from sciannot.settings import DATABASES, HOME  # noqa: E402

if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # In a file, so that a live server's threads lock it as they do in the product.
    DATABASES["default"]["TEST"] = {"NAME": HOME / "sciannot.sqlite3"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Scanning every static file for each test client is slow; look them up on demand.
WHITENOISE_AUTOREFRESH = True

"""The site's own settings, in a throwaway data folder."""

import atexit
import os
import shutil
import tempfile

for name in [name for name in os.environ if name.startswith("REMIXCMS_")]:
    if name != "REMIXCMS_CORPUS" and not name.startswith("REMIXCMS_TEST_"):
        del os.environ[name]
os.environ.pop("REDIS_URL", None)
os.environ["DATABASE_URL"] = os.environ.get("REMIXCMS_TEST_DATABASE_URL", "")
os.environ["REMIXCMS_HOME"] = tempfile.mkdtemp(prefix="remixcms-test-")
atexit.register(shutil.rmtree, os.environ["REMIXCMS_HOME"], ignore_errors=True)

from remixcms.settings import *  # noqa: E402, F403
from remixcms.settings import DATABASES, REMIXCMS_HOME  # noqa: E402

REMIXCMS_MASKED_MODEL = "none"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
if not os.environ["DATABASE_URL"]:
    # A file, because the live server's threads cannot share a database in memory.
    DATABASES["default"]["TEST"] = {"NAME": REMIXCMS_HOME / "test.sqlite3"}
DATABASES["default"]["CONN_MAX_AGE"] = 0
WHITENOISE_AUTOREFRESH = True  # Otherwise each test client lists every static file.

"""The real settings, in a throwaway data folder and never on a real installation's servers."""

import atexit
import os
import shutil
import tempfile

_folder = tempfile.mkdtemp(prefix="claimdesk-test-")
atexit.register(shutil.rmtree, _folder, ignore_errors=True)
os.environ |= {
    "CLAIMDESK_DATA": _folder,
    "DATABASE_URL": os.environ.get("CLAIMDESK_TEST_DATABASE_URL", ""),
}
_kept = ("CLAIMDESK_DATA", "CLAIMDESK_CORPUS", "CLAIMDESK_TEST_")
for _name in list(os.environ):
    if _name.startswith(("REDIS_URL", "CLAIMDESK_")) and not _name.startswith(_kept):
        del os.environ[_name]

from reviewer.site.settings import *  # noqa: E402, F403
from reviewer.site.settings import DATA, DATABASES  # noqa: E402

if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, as in real use: races behave differently in memory.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA / "test.sqlite3")}
DATABASES["default"]["CONN_MAX_AGE"] = 0  # The live server's threads must not keep connections.
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]

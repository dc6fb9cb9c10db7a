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
    # No test here cuts the power. The processes that tests start keep the real setting.
    _options = DATABASES["default"]["OPTIONS"]
    _never_waits = f"{_options['init_command']}; PRAGMA synchronous=OFF"
    DATABASES["default"]["OPTIONS"] = _options | {"init_command": _never_waits}
DATABASES["default"]["CONN_MAX_AGE"] = 0  # The live server's threads must not keep connections.
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True  # Or each test client would begin by listing every static file.

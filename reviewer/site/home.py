"""The data folder: the embedded database, original files, and the generated secret."""

import os
import secrets
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path

DEFAULT_ADDRESS = "http://127.0.0.1:8000"


def data_folder() -> Path:
    chosen = os.environ.get("CLAIMDESK_DATA")
    folder = Path(chosen).expanduser().resolve() if chosen else user_data_path("claimdesk")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def setup_lock(folder: Path) -> FileLock:
    """Commands may start at the same moment, and only one of them should set things up."""
    return FileLock(folder / "setup.lock")


def secret_key(folder: Path) -> str:
    file = folder / "secret-key"
    with setup_lock(folder):
        file.touch(mode=0o600)
        if not file.read_text():
            file.write_text(secrets.token_urlsafe(50))
        return file.read_text().strip()


def replace_secret_key(folder: Path, key: str) -> None:
    with setup_lock(folder):
        (folder / "secret-key").write_text(key)


def last_address(folder: Path) -> str:
    """Where `serve` last listened, so that links from other commands point at it."""
    file = folder / "address"
    return file.read_text() if file.exists() else DEFAULT_ADDRESS


def remember_address(folder: Path, address: str) -> None:
    (folder / "address").write_text(address)

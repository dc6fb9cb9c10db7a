"""One contract for both storages. CLAIMDESK_TEST_DEPLOYMENT adds the bucket, on a real server."""

import errno
import os
from datetime import timedelta

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.utils import timezone

from reviewer.site import environment
from spans import originals
from spans.files import StorageUnavailable, StoredFile, delete_written_before, files_in
from tests import servers
from tests.site.bucket import IS_WANTED, bucket_server


@pytest.fixture(scope="module")
def bucket(tmp_path_factory):
    with bucket_server(tmp_path_factory.mktemp("bucket")) as variables:
        yield variables


@pytest.fixture
def use(settings, monkeypatch):
    def use(variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        settings.STORAGES = settings.STORAGES | {"default": environment.file_storage()}

    return use


@pytest.fixture(params=["folder", "bucket"] if IS_WANTED else ["folder"])
def storage(request, use, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"
    use(request.getfixturevalue("bucket") if request.param == "bucket" else {})


def test_files_are_replaced_listed_and_deleted(storage):
    one, other, apart = (StoredFile(x) for x in ("some/one", "some/deep/other", "something/else"))
    assert not one.exists() and not list(files_in("some"))
    with pytest.raises(FileNotFoundError):
        one.read()
    one.delete()
    for file, data in ((one, b"The longer one."), (one, b"\0\r\n"), (other, b""), (apart, b"a")):
        file.write(data)
    assert (one.read(), other.read()) == (b"\0\r\n", b"")
    with one.open() as opened:
        assert opened.peek(1).startswith(b"\0")

    delete_written_before(timezone.now() - timedelta(minutes=1), "some")
    assert list(files_in("some")) == [one, other]
    delete_written_before(timezone.now() + timedelta(minutes=1), "some")
    assert not list(files_in("some")) and apart.exists()


def test_an_original_is_repaired_and_goes_with_its_pictures(storage):
    digest, kept = originals.store(b"Words."), originals.store(b"Other words.")
    originals.file_of(digest).write(b"Altered.")
    assert not originals.is_intact(digest)
    assert originals.read(originals.store(b"Words.")) == b"Words."
    picture = StoredFile(f"{originals.pictures_folder(digest)}/1.jpg")
    picture.write(b"A page.")
    originals.delete(digest)
    assert list(files_in("originals")) == [originals.file_of(kept)] and not picture.exists()


def test_a_write_that_fails_leaves_the_old_file_and_nothing_else(settings, tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    settings.MEDIA_ROOT = tmp_path
    file = StoredFile("some/file")
    file.write(b"Old.")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        file.write(b"New.")
    assert list(files_in("some")) == [file] and file.read() == b"Old."


@pytest.mark.parametrize("missing", ["BUCKET", "ACCESS_KEY", "SECRET_KEY"])
def test_a_bucket_is_never_used_without_keys_of_its_own(use, missing):
    given = dict.fromkeys(("BUCKET", "ACCESS_KEY", "SECRET_KEY"), "given") | {missing: ""}
    with pytest.raises(ImproperlyConfigured, match=f"CLAIMDESK_S3_{missing}"):
        use({f"CLAIMDESK_S3_{name}": value for name, value in given.items()})


if IS_WANTED:

    @pytest.mark.parametrize("wrong", ["BUCKET", "SECRET_KEY", "ENDPOINT"])
    def test_a_bucket_that_fails_does_not_pass_for_a_lost_file(use, bucket, wrong):
        value = f"http://127.0.0.1:{servers.free_port()}" if wrong == "ENDPOINT" else "wrong"
        use(bucket | {f"CLAIMDESK_S3_{wrong}": value})
        with pytest.raises(StorageUnavailable):
            originals.is_intact("0" * 64)

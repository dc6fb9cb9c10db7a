"""Files in an S3-compatible bucket, which fails as a folder would: with an OSError."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from io import BufferedReader, BytesIO
from typing import Any

from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from django.core.files import File
from storages.backends.s3 import S3Storage

from spans.files import StorageUnavailable


@contextmanager
def _as_os_errors() -> Iterator[None]:
    try:
        yield
    except ClientError as cause:
        code = cause.response["Error"].get("Code")
        if code in ("NoSuchKey", "404"):  # The reply to a HEAD has no body to name a code in.
            raise FileNotFoundError("The bucket has no such file.") from cause
        raise StorageUnavailable(f"The bucket refused {cause.operation_name}: {code}.") from cause
    except BotoCoreError as cause:
        raise StorageUnavailable(f"The bucket cannot be reached: {cause}") from cause


class BucketStorage(S3Storage):  # type: ignore[misc]
    def __init__(self, **options: Any) -> None:
        config = Config(
            connect_timeout=3,
            read_timeout=20,
            retries={"mode": "standard", "total_max_attempts": 2},
            defaults_mode="legacy",  # "auto" would ask the cloud's metadata address where we are.
            # Not every compatible server knows the newer checksums. Originals carry their own.
            request_checksum_calculation="when_required",
            response_checksum_validation="when_required",
        )
        super().__init__(**options, security_token=None, client_config=config)

    # One request each way, as no file is large enough to need parts.

    @_as_os_errors()
    def _open(self, name: str, mode: str = "rb") -> File[bytes]:
        data = self.bucket.Object(self._normalize_name(name)).get()["Body"].read()
        return File(BufferedReader(BytesIO(data)), name)

    @_as_os_errors()
    def _save(self, name: str, content: File[bytes]) -> str:
        target = self.bucket.Object(self._normalize_name(name))
        target.put(Body=content.read(), ContentType=self.default_content_type)
        return name

    @_as_os_errors()
    def delete(self, name: str) -> None:
        super().delete(name)

    @_as_os_errors()
    def exists(self, name: str) -> bool:
        return bool(super().exists(name))

    @_as_os_errors()
    def listdir(self, name: str) -> tuple[list[str], list[str]]:
        folders, files = super().listdir(name)
        return folders, files

    @_as_os_errors()
    def get_modified_time(self, name: str) -> datetime:
        modified: datetime = super().get_modified_time(name)
        return modified

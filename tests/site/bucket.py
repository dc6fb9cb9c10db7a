"""An S3-compatible server on loopback: SeaweedFS, whose program is `weed`."""

import json
import os
import subprocess
from contextlib import contextmanager, suppress

from tests import servers

IS_WANTED = bool(os.environ.get("CLAIMDESK_TEST_DEPLOYMENT"))
ACCESS_KEY, SECRET_KEY = "tester", "a-secret-for-tests"


@contextmanager
def bucket_server(folder):
    """Yields the variables that point Claimdesk at an empty bucket."""
    os.environ["AWS_EC2_METADATA_DISABLED"] = "true"  # Should keys ever fail to be passed on.
    keys = [{"accessKey": ACCESS_KEY, "secretKey": SECRET_KEY}]
    identity = {"name": "tester", "credentials": keys, "actions": ["Admin", "Read", "Write"]}
    (folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
    ports = {
        f"{part}.port{kind}": servers.free_port()
        for part in ("master", "volume", "filer", "s3")
        for kind in ("", ".grpc")
    }
    command = ["weed", "server", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", f"-dir={folder}", "-s3"]
    command += ["-s3.config=s3.json", "-s3.port.iceberg=0", "-master.telemetry=false"]
    command += ["-master.volumeSizeLimitMB=64", *(f"-{x}={port}" for x, port in ports.items())]
    endpoint = f"http://127.0.0.1:{ports['s3.port']}"
    with servers.running(command, cwd=folder, stderr=subprocess.DEVNULL) as process:
        servers.wait_until(lambda: servers.is_listening(ports["s3.port"]), 120)
        servers.wait_until(lambda: _make_bucket(endpoint), 120)
        try:
            yield {
                "CLAIMDESK_S3_BUCKET": "claimdesk/a/folder",
                "CLAIMDESK_S3_ENDPOINT": endpoint,
                "CLAIMDESK_S3_ACCESS_KEY": ACCESS_KEY,
                "CLAIMDESK_S3_SECRET_KEY": SECRET_KEY,
            }
        finally:
            process.kill()  # It would take its time over data that nobody wants.


def _make_bucket(endpoint):
    import boto3
    from botocore.exceptions import ClientError

    session = boto3.Session(ACCESS_KEY, SECRET_KEY, region_name="us-east-1")
    with suppress(ClientError):  # It listens before it is ready.
        return session.client("s3", endpoint_url=endpoint).create_bucket(Bucket="claimdesk")
    return None

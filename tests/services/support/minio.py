"""A real S3 server."""

import contextlib
import http.client
import os

from pyarrow.fs import FileType, S3FileSystem

from tests.services.support.relay import Relay
from tests.services.support.service import INSTALLED, LOOPBACK, Service, free_port

BUCKET, ACCESS_KEY, SECRET_KEY = "bank", "reports", "s3cret/with+signs"


class Minio(Service):
    prefix = f"s3a://{BUCKET}/"

    def __init__(self, folder):
        self.port, self._files = free_port(), None
        command = [
            *(INSTALLED / "minio/bin/minio", "server", folder / "data", "--certs-dir", folder / "certs"),
            *("--address", f"{LOOPBACK}:{self.port}"),
        ]
        environment = {
            **{"MINIO_ROOT_USER": ACCESS_KEY, "MINIO_ROOT_PASSWORD": SECRET_KEY, "HOME": str(folder)},
            **{"MINIO_UPDATE": "off", "MINIO_BROWSER": "off", "MINIO_CALLHOME_ENABLE": "off"},
        }
        super().__init__("MinIO", command, folder / "log", self._is_ready, env=os.environ | environment)

    def create_bucket(self):
        os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
        self._files = S3FileSystem(
            access_key=ACCESS_KEY,
            secret_key=SECRET_KEY,
            region="us-east-1",
            endpoint_override=f"http://{LOOPBACK}:{self.port}",
            allow_bucket_creation=True,
            allow_delayed_open=True,
        )
        self._files.create_dir(BUCKET)

    def source(self, **settings):
        address = {"endpoint": f"http://{LOOPBACK}:{self.port}", "bucket": BUCKET}
        keys = {"accessKey": ACCESS_KEY, "secretKey": SECRET_KEY}
        return {"kind": "source", "name": "lake", "type": "s3", **address, **keys, **settings}

    @contextlib.contextmanager
    def relayed(self):
        """A relay in front of the server, and the `source` that goes through it."""
        with Relay([self.port]) as relay:
            yield relay, self.source(endpoint=f"http://{LOOPBACK}:{relay.ports[0]}")

    def put(self, path, content):
        with self._files.open_output_stream(f"{BUCKET}/{path}", compression=None) as file:
            file.write(content)

    def remove(self, path):
        """Leaves a folder marker behind, as Hadoop does."""
        is_folder = self._files.get_file_info(f"{BUCKET}/{path}").type == FileType.Directory
        (self._files.delete_dir if is_folder else self._files.delete_file)(f"{BUCKET}/{path}")

    def _is_ready(self):
        with contextlib.closing(http.client.HTTPConnection(LOOPBACK, self.port)) as probe:
            try:
                probe.request("GET", "/minio/health/cluster")
                return probe.getresponse().status == 200
            except OSError:
                return False

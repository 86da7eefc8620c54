"""Runs SeaweedFS on loopback as an S3 server, with the files of a folder in the bucket `data`.

usage: python3 seaweed.py WEED FOLDER      (prints its address, then serves until its input ends)
"""

import json
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import quote

IDENTITY = {"name": "test", "credentials": [{"accessKey": "key", "secretKey": "secret"}], "actions": ["Admin"]}


def free_ports(names: list[str]) -> dict[str, int]:
    with ExitStack() as stack:
        ports = {name: stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for name in names}
    return ports


def request(port: int, method: str, path: str, body: bytes | None = None) -> int:
    connection = HTTPConnection("127.0.0.1", port, timeout=30)
    try:
        connection.request(method, quote(path), body)
        return connection.getresponse().status
    except OSError:
        return 0
    finally:
        connection.close()


def insist(
    server: subprocess.Popen[bytes], wanted: int, port: int, method: str, path: str, body: bytes | None = None
) -> None:
    """The server's parts come up one by one, and announce nothing."""
    deadline = time.monotonic() + 60
    while request(port, method, path, body) != wanted:
        if server.poll() is not None or time.monotonic() > deadline:
            sys.exit("SeaweedFS did not start")
        time.sleep(0.1)


def serve(weed: str, folder: Path, data: Path) -> None:
    (data / "identities.json").write_text(json.dumps({"identities": [IDENTITY]}))
    ports = free_ports([f"{part}.port{kind}" for part in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")])
    # Its default address is not loopback.
    flags = f"""-dir={data} -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false -master.volumeSizeLimitMB=256
        -volume.max=20 -volume.preStopSeconds=0 -s3 -s3.port.iceberg=0 -s3.config=identities.json""".split()
    flags += [f"-{name}={port}" for name, port in ports.items()]
    # Files are kept with their names, since a new server waits 15 s before it makes a volume.
    flags += ["-filer.saveToFilerLimit=16000000", "-filer.maxMB=16"]
    quiet = subprocess.DEVNULL
    with subprocess.Popen([weed, "server", *flags], cwd=data, stdin=quiet, stdout=quiet, stderr=quiet) as server:
        try:
            for file in sorted(path for path in folder.rglob("*") if path.is_file()):
                insist(
                    server,
                    201,
                    ports["filer.port"],
                    "PUT",
                    f"/buckets/data/{file.relative_to(folder)}",
                    file.read_bytes(),
                )
            insist(server, 403, ports["s3.port"], "GET", "/data")
            print(f"http://127.0.0.1:{ports['s3.port']}", flush=True)
            sys.stdin.read()
        finally:
            server.kill()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        serve(sys.argv[1], Path(sys.argv[2]), Path(scratch))

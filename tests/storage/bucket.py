"""A folder served on loopback as the bucket `data`: S3 (path style), Cloud Storage (JSON API) and plain HTTP.

It counts requests and bytes, and can be slow or faulty. It verifies no signature; use SeaweedFS for that.

usage: python3 bucket.py FOLDER [OPTIONS]

OPTIONS is a JSON object of the arguments of `Bucket`. It prints its address. For each line of input, a JSON object of
settings to change, it prints what it has served since the line before. It ends with its input.
"""

import json
import re
import ssl
import sys
import threading
import time
import traceback
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, quote, unquote, urlsplit
from xml.sax.saxutils import escape

CHUNK = 1 << 18


@dataclass
class Blob:
    """`size` bytes: the file's content, over and over."""

    file: Path
    size: int

    def read(self, start: int, count: int) -> bytes:
        length = self.file.stat().st_size or self.size
        with self.file.open("rb") as source:
            source.seek(start % length)
            return source.read(min(count, length - start % length))


class Bucket(ThreadingHTTPServer):
    """
    huge:     {"file", "name", "shards", "bytes"} adds shards of about that size, which repeat the file
    page:     keys in one page of a listing
    latency:  seconds before each answer
    rate_mb:  megabytes a second on one connection
    fault:    "flaky" (503, 429 and cut bodies now and then), "down" (503 after `after_mb`),
              "replaced" (another generation after `after_mb`) "denied" (403), "unlisted" (403 but for
              objects that exist) or "silent" (no answer)
    omits:    what a poor web server leaves out: "range", "length" or "version"
    token:    the only bearer or session token that is taken; POST gives it out
    region:   the only region that S3 requests may be signed for
    redirect: the server to which requests are sent on
    extra:    {key: size} of more objects, which hold zeros
    tls:      a file with a key and its certificate
    """

    daemon_threads = True
    request_queue_size = 256

    def __init__(
        self,
        folder: Path,
        huge: dict[str, Any] | None = None,
        page: int = 1000,
        latency: float = 0,
        rate_mb: float = 0,
        fault: str = "",
        after_mb: float = 0,
        omits: str = "",
        token: str = "",
        region: str = "",
        redirect: str = "",
        extra: dict[str, int] | None = None,
        tls: str = "",
    ) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        if tls:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(tls)
            self.socket = context.wrap_socket(self.socket, server_side=True)
        self.omits, self.token, self.region, self.redirect = omits, token, region, redirect
        self.token_life = 3600
        self.log: list[str] = []
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_address[1]}"
        self.page, self.latency, self.rate_mb, self.fault, self.after_mb = page, latency, rate_mb, fault, after_mb
        self.lock = threading.Lock()
        self.requests = self.sent = self.connections = 0
        self.blobs = {
            str(path.relative_to(folder)): Blob(path, path.stat().st_size)
            for path in folder.rglob("*")
            if path.is_file()
        }
        self.blobs |= {key: Blob(Path("/dev/zero"), size) for key, size in (extra or {}).items()}
        if huge:
            seed = self.blobs[huge["file"]]
            for index in range(huge["shards"]):
                name = f"{huge['name']}-{index:05}-of-{huge['shards']:05}"
                self.blobs[name] = Blob(seed.file, huge["bytes"] // seed.size * seed.size)

    def __enter__(self) -> "Bucket":
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    def handle_error(self, request: object, address: object) -> None:
        """A client may hang up whenever it has enough."""
        if not isinstance(sys.exception(), (ConnectionError, ssl.SSLError)):
            traceback.print_exc()

    def take_counts(self) -> dict[str, Any]:
        with self.lock:
            counts = {"requests": self.requests, "sent": self.sent, "connections": self.connections, "log": self.log}
            self.requests, self.sent, self.connections, self.log = 0, 0, 0, []
        return counts

    def faulty(self, fault: str) -> bool:
        return self.fault == fault and self.sent >= self.after_mb * 1e6

    def generation(self) -> str:
        return "2" if self.faulty("replaced") else "1"

    def listing(self, prefix: str, delimiter: str, after: str, most: int) -> tuple[list[str], list[str], str]:
        """One page: its keys, its folders, and the token of the next page."""

        def entry(key: str) -> str:
            cut = key.find(delimiter, len(prefix)) if delimiter else -1
            return key if cut < 0 else key[: cut + len(delimiter)]

        names = sorted({entry(key) for key in self.blobs if key.startswith(prefix)})
        names = [name for name in names if name.encode().hex() > after]
        page = names[: min(most, self.page)]
        token = page[-1].encode().hex() if len(names) > len(page) else ""
        return [name for name in page if name in self.blobs], [name for name in page if name not in self.blobs], token


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Bucket

    def log_message(self, *_: object) -> None:
        pass

    def setup(self) -> None:
        super().setup()
        with self.server.lock:
            self.server.connections += 1

    def note_request(self, body: str = "") -> None:
        with self.server.lock:
            self.server.requests += 1
            self.number = self.server.requests
            self.server.log.append(f"{self.requestline}\n{self.headers}{body}")

    def do_POST(self) -> None:
        self.note_request(self.rfile.read(int(self.headers["Content-Length"])).decode())
        self.answer(
            200,
            "application/json",
            json.dumps({"access_token": self.server.token, "expires_in": self.server.token_life}),
        )

    def do_GET(self) -> None:
        bucket, url = self.server, urlsplit(self.path)
        self.note_request()
        time.sleep(bucket.latency)
        self.query = dict(parse_qsl(url.query))
        google = re.fullmatch(r"(?:/download)?/storage/v1/b/([^/]+)/o(?:/(.*))?", url.path)
        name, key = google.groups("") if google else url.path[1:].partition("/")[::2]
        self.google, key = bool(google), unquote(key)
        signature = self.headers.get("Authorization", "")
        token = signature.removeprefix("Bearer ") if google else self.headers.get("x-amz-security-token")
        if bucket.faulty("silent"):
            self.rfile.read()
        elif bucket.redirect:
            self.answer(302, "text/plain", "", {"Location": bucket.redirect + url.path + "?alt=media"})
        elif bucket.token and token != bucket.token:
            self.refuse(401 if google else 400, "ExpiredToken")
        elif bucket.region and f"/{bucket.region}/s3/" not in signature:
            self.answer(301, "application/xml", "", {"x-amz-bucket-region": bucket.region})
        elif bucket.faulty("denied") or (bucket.faulty("unlisted") and key not in bucket.blobs):
            self.refuse(403, "AccessDenied")
        elif bucket.faulty("down") or (bucket.faulty("flaky") and self.number % 5 == 2):
            self.refuse(429 if google and bucket.fault == "flaky" and self.number % 2 else 503, "SlowDown")
        elif name != "data":
            self.refuse(404, "NoSuchBucket")
        elif not key:
            self.list_google() if google else self.list_s3()
        elif key not in bucket.blobs or self.query.get("generation", bucket.generation()) != bucket.generation():
            self.refuse(404, "NoSuchKey")
        elif self.pinned() not in ("", bucket.generation()):
            self.refuse(412, "PreconditionFailed")
        elif google and self.query.get("alt") != "media":
            self.answer(200, "application/json", json.dumps(self.describe(key)))
        else:
            self.send_blob(bucket.blobs[key])

    def pinned(self) -> str:
        return (
            self.query.get("ifGenerationMatch")
            or self.headers.get("x-goog-if-generation-match")
            or self.headers.get("If-Match", "").strip('"')
        )

    def answer(self, status: int, kind: str, text: str, headers: dict[str, str] | None = None) -> None:
        self.send_response(status)
        for name, value in (headers or {}).items():
            self.send_header(name, value)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())

    def refuse(self, status: int, code: str) -> None:
        if self.google:
            self.answer(status, "application/json", json.dumps({"error": {"code": status, "message": code}}))
        else:
            self.answer(status, "application/xml", f"<Error><Code>{code}</Code><Message>{code}</Message></Error>")

    def describe(self, key: str) -> dict[str, str]:
        generation = self.server.generation()
        return {
            "kind": "storage#object",
            "bucket": "data",
            "name": key,
            "size": str(self.server.blobs[key].size),
            "generation": generation,
            "etag": generation,
            "updated": "2026-01-01T00:00:00.000Z",
            "mediaLink": f"{self.server.url}/download/storage/v1/b/data/o/{quote(key, safe='')}?alt=media",
        }

    def page(self, token: str, most: str) -> tuple[list[str], list[str], str]:
        get = self.query.get
        return self.server.listing(get("prefix", ""), get("delimiter", ""), get(token, ""), int(get(most, "1000")))

    def list_google(self) -> None:
        keys, folders, token = self.page("pageToken", "maxResults")
        parts = {
            "kind": "storage#objects",
            "items": [self.describe(key) for key in keys],
            "prefixes": folders,
            "nextPageToken": token,
        }
        self.answer(200, "application/json", json.dumps({name: part for name, part in parts.items() if part}))

    def list_s3(self) -> None:
        keys, folders, token = self.page("continuation-token", "max-keys")
        encoded = self.query.get("encoding-type") == "url"

        def spell(name: str) -> str:
            return quote(name).replace("%20", "+") if encoded else escape(name)

        parts = [
            f"<Contents><Key>{spell(key)}</Key><Size>{self.server.blobs[key].size}</Size>"
            f"<ETag>&quot;{self.server.generation()}&quot;</ETag>"
            "<LastModified>2026-01-01T00:00:00.000Z</LastModified></Contents>"
            for key in keys
        ]
        parts += [f"<CommonPrefixes><Prefix>{spell(folder)}</Prefix></CommonPrefixes>" for folder in folders]
        parts += [
            f"<Name>data</Name><KeyCount>{len(parts)}</KeyCount><IsTruncated>{str(bool(token)).lower()}</IsTruncated>"
        ]
        parts += [f"<NextContinuationToken>{token}</NextContinuationToken>"] * bool(token)
        parts += ["<EncodingType>url</EncodingType>"] * encoded
        self.answer(
            200,
            "application/xml",
            '<?xml version="1.0" encoding="UTF-8"?>\n'
            f'<ListBucketResult xmlns="http://s3.amazonaws.com/doc/2006-03-01/">{"".join(parts)}</ListBucketResult>',
        )

    def send_blob(self, blob: Blob) -> None:
        bucket, start, end = self.server, 0, blob.size
        if span := re.fullmatch(r"bytes=(\d*)-(\d*)", "" if "range" in bucket.omits else self.headers.get("Range", "")):
            first, last = span.groups()
            start = int(first) if first else max(0, end - int(last))
            end = min(end, int(last) + 1) if first and last else end
            if start >= end:
                return self.refuse(416, "InvalidRange")
        self.send_response(206 if span else 200)
        headers = {
            "Content-Length": end - start,
            "Accept-Ranges": "bytes",
            "ETag": f'"{bucket.generation()}"',
            "x-goog-generation": bucket.generation(),
            "Last-Modified": "Thu, 01 Jan 2026 00:00:00 GMT",
        }
        generation = bucket.generation()
        if "version" in bucket.omits:
            del headers["ETag"], headers["Last-Modified"]
        if "length" in bucket.omits:
            del headers["Content-Length"]
            headers["Connection"] = "close"
        for name, value in (
            headers | ({"Content-Range": f"bytes {start}-{end - 1}/{blob.size}"} if span else {})
        ).items():
            self.send_header(name, str(value))
        self.end_headers()
        if bucket.faulty("flaky") and self.number % 5 == 4:
            end, self.close_connection = (start + end) // 2, True
        began, first_byte = time.monotonic(), start
        while start < end:
            if bucket.faulty("down") or (bucket.faulty("replaced") and generation == "1"):
                self.close_connection = True
                break
            chunk = blob.read(start, min(CHUNK, end - start))
            # Counted first, so that a client that has the bytes also sees them in the count.
            with bucket.lock:
                bucket.sent += len(chunk)
            self.wfile.write(chunk)
            start += len(chunk)
            if bucket.rate_mb:
                time.sleep(max(0, began + (start - first_byte) / (bucket.rate_mb * 1e6) - time.monotonic()))


if __name__ == "__main__":
    with Bucket(Path(sys.argv[1]), **json.loads(sys.argv[2] if sys.argv[2:] else "{}")) as served:
        print(served.url, flush=True)
        for line in sys.stdin:
            vars(served).update(json.loads(line))
            print(json.dumps(served.take_counts()), flush=True)

"""Web servers on loopback that log what they are asked, and fail as they are told."""

import functools
import hashlib
import http.server
import math
import re
import sys
import threading
import time
from dataclasses import dataclass, field
from email.message import Message
from urllib.parse import parse_qsl, unquote


@dataclass
class Request:
    method: str
    target: str  # the path and query, as sent
    headers: Message
    body: bytes
    port: int
    connection: tuple
    began: float
    ended: float = math.inf
    kind: str = ""  # info, tree, resolve, storage or web
    file: str = ""
    status: int = 0
    start: int = 0  # where in the file the answer starts
    sent: int = 0  # the bytes of a file in the answer

    @property
    def path(self):
        return self.target.partition("?")[0]

    @property
    def query(self):
        return dict(parse_qsl(self.target.partition("?")[2], keep_blank_values=True))


@dataclass
class Reply:
    status: int
    headers: dict = field(default_factory=dict)
    body: bytes = b""
    is_file: bool = False
    halt: int | None = None  # the bytes of the body before it halts; -1 is before the headers
    resumes: threading.Event | None = None  # without it, a halt cuts the connection


def refusal(status, headers=(), body=b"no"):
    return lambda _: Reply(status, dict(headers), body)


def halting(after, resumes=None):
    """Cuts the connection after this many bytes, or stalls until `resumes` is set."""

    def fault(reply):
        reply.halt, reply.resumes = after, resumes
        return reply

    return fault


def carries_data(request, reply):
    return reply.is_file and request.method == "GET"


class Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        site, port = self.server.site, self.server.server_port
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(
            self.command, self.path, self.headers, body, port, self.client_address, time.monotonic()
        )
        reply = site.reply_to(request)
        time.sleep(site.delay)
        request.ended = time.monotonic()
        if reply.halt == -1 and not self.goes_on(reply):
            return
        self.send_response_only(reply.status)
        for name, value in {"Content-Length": len(reply.body), **reply.headers}.items():
            if value is not None:
                self.send_header(name, value)
        self.end_headers()
        if self.command == "HEAD":
            return
        content = memoryview(reply.body)
        if reply.halt not in (None, -1):
            self.send(request, reply, content[: reply.halt])
            if not self.goes_on(reply):
                return
            content = content[reply.halt :]
        self.send(request, reply, content)

    do_HEAD = do_POST = do_GET

    def goes_on(self, reply):
        self.close_connection = not reply.resumes
        return reply.resumes and reply.resumes.wait()

    def send(self, request, reply, content):
        for at in range(0, len(content), 1 << 20):
            piece = content[at : at + (1 << 20)]
            request.sent += len(piece) * reply.is_file
            self.wfile.write(piece)

    def log_message(self, *_):
        pass


class Server(http.server.ThreadingHTTPServer):
    request_queue_size = 256

    def handle_error(self, *arguments):
        if not isinstance(sys.exc_info()[1], ConnectionError):
            super().handle_error(*arguments)


class Site:
    """A subclass has `answer(request)`."""

    def __init__(self):
        self.log, self.faults, self.servers = [], [], []
        self.delay, self.has_ranges = 0, True
        self.resumes, self.lock = threading.Event(), threading.Lock()
        self.port = self.listen()
        self.url = f"http://127.0.0.1:{self.port}"

    def listen(self):
        server = Server(("127.0.0.1", 0), Handler)
        server.site = self
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        self.servers.append(server)
        return server.server_port

    def stop(self):
        self.resumes.set()
        for server in self.servers:
            server.shutdown()
            server.server_close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def fail(self, fault, when=lambda request, reply: True, times=1):
        """`fault(reply)` makes the reply for the next requests that `when` chooses."""
        self.faults += [(fault, when)] * times

    def refuse(self, status, headers=(), **options):
        self.fail(refusal(status, headers), **options)

    def cut(self, after, when=carries_data, **options):
        self.fail(halting(after), when, **options)

    def stall(self, after, when=carries_data, **options):
        """Silence, until `resumes` is set."""
        self.fail(halting(after, self.resumes), when, **options)

    def reply_to(self, request):
        self.log.append(request)
        reply = self.answer(request)
        with self.lock:
            if due := next((each for each in self.faults if each[1](request, reply)), None):
                self.faults.remove(due)
                reply = due[0](reply)
        request.status = reply.status
        return reply

    def send_file(self, request, body, headers):
        """The file, or the range of it that is asked for."""
        tag, size = headers.get("ETag", ""), len(body)
        wanted = request.headers.get("If-Match", "*")
        if wanted != "*" and (wanted != tag or tag.startswith("W/")):
            return Reply(412)
        asked = re.fullmatch(r"bytes=(\d*)-(\d*)", request.headers.get("Range", ""))
        if self.has_ranges:
            headers = {**headers, "Accept-Ranges": "bytes"}
        if not asked or not self.has_ranges or request.headers.get("If-Range", tag) != tag:
            return Reply(200, headers, body, is_file=True)
        first, last = asked.groups()
        start = int(first) if first else max(size - int(last), 0)
        end = min(int(last) + 1, size) if first and last else size
        if start >= end:
            return Reply(416, {**headers, "Content-Range": f"bytes */{size}"})
        request.start = start
        headers["Content-Range"] = f"bytes {start}-{end - 1}/{size}"
        return Reply(206, headers, memoryview(body)[start:end], is_file=True)

    def take(self):
        """The requests since the last call."""
        log, self.log = self.log, []
        return log


class Web(Site):
    """Serves `files`, by their paths."""

    def __init__(self):
        self.files, self.redirects = {}, {}
        self.tag = functools.cache(lambda body: f'"{hashlib.md5(body).hexdigest()}"')
        super().__init__()

    def put(self, path, body):
        self.files[path] = body
        return f"{self.url}/{path}"

    def answer(self, request):
        request.kind, request.file = "web", unquote(request.path[1:])
        if request.file in self.redirects:
            return Reply(302, {"Location": self.redirects[request.file]})
        if request.file not in self.files:
            return Reply(404, body=b"<html>Not found</html>")
        body = self.files[request.file]
        tag = self.tag(body)
        return self.send_file(request, body, {"ETag": tag} if tag else {})


def fetched(log):
    return sum(request.sent for request in log)


def files_read(log):
    return {request.file for request in log if request.sent}


def connections(log):
    return len({request.connection for request in log})


def round_trips(log):
    """The longest chain of requests in which each began after the one before it was answered."""
    count, now = 0, -math.inf
    for request in sorted(log, key=lambda request: request.ended):
        if request.began >= now:
            count, now = count + 1, request.ended
    return count

"""Real servers on loopback: nginx for HTTPS, and SeaweedFS for S3."""

import contextlib
import hashlib
import hmac
import http.client
import itertools
import json
import os
import re
import shutil
import socket
import subprocess
import time
from pathlib import Path
from urllib.parse import quote, unquote

from sites import Reply, Site

KEY, SECRET = "READERKEY", "the/secret+of/the/reader"
BUCKET = "bucket"
PARTS = "s3", "master", "volume", "filer"
CLAIMS = []


def claim(port):
    """An abstract socket of the port's name keeps other test processes off it, until this ends."""
    name = socket.socket(socket.AF_UNIX)
    try:
        name.bind(f"\0fieldlens-tests-{port}")
        socket.create_server(("127.0.0.1", port)).close()
    except OSError:
        name.close()
        return False
    CLAIMS.append(name)
    return True


def free_ports(count):
    """Below those that the kernel gives to clients, which could take one while a server starts."""
    return list(itertools.islice(filter(claim, range(20000, 32768)), count))


class Process:
    def start(self, folder, *words, **variables):
        with open(folder / "output", "wb") as output:
            self.child = subprocess.Popen(
                list(map(str, words)),
                cwd=folder,
                env={"PATH": os.defpath, "HOME": str(folder), **variables},
                stdout=output,
                stderr=output,
            )
        deadline = time.monotonic() + 90
        while self.child.poll() is None and time.monotonic() < deadline:
            with contextlib.suppress(OSError):
                if self.is_ready():
                    return
            time.sleep(0.05)
        self.stop()
        raise RuntimeError(f"{words[0]} did not start:\n{(folder / 'output').read_text()[-3000:]}")

    def stop(self):
        self.child.kill()
        self.child.wait()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()


NGINX = """
daemon off; master_process off; pid nginx.pid; error_log stderr;
user {user} {group};
events {{}}
http {{
    client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp;
    uwsgi_temp_path tmp; scgi_temp_path tmp;
    log_format json escape=json '{{"connection": $connection, "scheme": "$scheme",'
        '"uri": "$uri", "status": $status, "sent": $body_bytes_sent}}';
    access_log access.log json;
    server {{
        listen 127.0.0.1:{port} ssl;
        listen 127.0.0.1:{plain_port};
        ssl_certificate {folder}/certificate.pem;
        ssl_certificate_key {folder}/key.pem;
        root files;
        autoindex on;
        gzip on; gzip_types *;
        location /whole/ {{ alias files/; max_ranges 0; }}
        location /locked/ {{
            alias files/;
            auth_basic files; auth_basic_user_file {folder}/users;
        }}
        location ~ ^/moved/(.*) {{ absolute_redirect off; return 302 /$1; }}
        location ~ ^/down/(.*) {{ return 302 http://127.0.0.1:{plain_port}/$1; }}
    }}
}}
"""


class Nginx(Process):
    """Serves each file at /, without ranges at /whole/, and for a password at /locked/.

    /moved/ redirects to it, and /down/ redirects to it over plain HTTP."""

    package = "nginx"

    def __init__(self, folder):
        self.folder, self.certificate = folder, folder / "certificate.pem"
        self.port, plain_port = free_ports(2)
        self.url = f"https://127.0.0.1:{self.port}"
        request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 "
        request += "-subj /CN=test -addext subjectAltName=IP:127.0.0.1 "
        request += "-keyout key.pem -out certificate.pem"
        subprocess.run(["openssl", *request.split()], cwd=folder, capture_output=True, check=True)
        (folder / "users").write_text("reader:{PLAIN}opensesame\n")
        (folder / "nginx.conf").write_text(
            NGINX.format(
                user=folder.owner(),
                group=folder.group(),
                folder=folder,
                port=self.port,
                plain_port=plain_port,
            )
        )
        self.start(
            folder, shutil.which("nginx"), "-p", folder, "-c", folder / "nginx.conf", "-e", "stderr"
        )

    def is_ready(self):
        """It writes this once it has its logs and its ports."""
        return (self.folder / "nginx.pid").exists()

    def put(self, path, body):
        file = self.folder / "files" / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(body)
        return f"{self.url}/{quote(path)}"

    def take(self):
        """The requests since the last call."""
        lines = (self.folder / "access.log").read_text().splitlines()
        os.truncate(self.folder / "access.log", 0)
        return [json.loads(line) for line in lines]


def signed(method, host, path, secret):
    """The headers of AWS's signature, version 4."""
    now = time.strftime("%Y%m%dT%H%M%SZ", time.gmtime())
    headers = {"host": host, "x-amz-content-sha256": "UNSIGNED-PAYLOAD", "x-amz-date": now}
    names, scope = ";".join(headers), f"{now[:8]}/us-east-1/s3/aws4_request"
    listed = "".join(f"{name}:{value}\n" for name, value in headers.items())
    canonical = f"{method}\n{path}\n\n{listed}\n{names}\nUNSIGNED-PAYLOAD"
    text = f"AWS4-HMAC-SHA256\n{now}\n{scope}\n{hashlib.sha256(canonical.encode()).hexdigest()}"
    digest = f"AWS4{secret}".encode()
    for part in *scope.split("/"), text:
        digest = hmac.digest(digest, part.encode(), "sha256")
    parts = f"Credential={KEY}/{scope}, SignedHeaders={names}, Signature={digest.hex()}"
    return {**headers, "Authorization": f"AWS4-HMAC-SHA256 {parts}"}


class Seaweed(Process):
    """One bucket, which needs KEY and SECRET, but for reading what is under public/.

    For its first 15 s it makes writes wait."""

    package = "seaweedfs"

    def __init__(self, folder):
        identities = [
            {
                "name": "reader",
                "credentials": [{"accessKey": KEY, "secretKey": SECRET}],
                "actions": ["Admin", "Read", "List", "Write"],
            },
            {"name": "anonymous", "actions": [f"Read:{BUCKET}/public/*"]},
        ]
        (folder / "s3.json").write_text(json.dumps({"identities": identities}))
        names = [f"-{part}.port{kind}" for part in PARTS for kind in ("", ".grpc")]
        self.ports = ports = free_ports(len(names))
        self.port, self.url = ports[0], f"http://127.0.0.1:{ports[0]}"
        flags = "-ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false -dir=. -volume.max=2 "
        flags += "-master.volumeSizeLimitMB=1000 -volume.minFreeSpace=0 -master.raftHashicorp "
        flags += "-master.electionTimeout=300ms -master.heartbeatInterval=100ms "
        flags += "-s3 -s3.config=s3.json -s3.port.iceberg=0 "
        flags += "-s3.localSocket=s3.sock -filer.localSocket=filer.sock"
        words = *flags.split(), *map("{}={}".format, names, ports)
        self.start(
            folder, shutil.which("weed"), "server", *words, WEED_MASTER_VOLUME_GROWTH_COPY_1="1"
        )

    def stop(self):
        super().stop()
        for part, port in zip(PARTS, self.ports[1::2]):
            Path(f"/tmp/seaweedfs-{part}-grpc-{port}.sock").unlink(missing_ok=True)

    def is_ready(self):
        self.ask("PUT", BUCKET)
        return self.ask("PUT", f"{BUCKET}/ready", b"yes")[0] == 200

    def ask(self, method, path, body=None, secret=SECRET):
        path, host = "/" + quote(path), f"127.0.0.1:{self.port}"
        with contextlib.closing(http.client.HTTPConnection(host, timeout=60)) as connection:
            connection.request(
                method, path, body, signed(method, host, path, secret) if secret else {}
            )
            answer = connection.getresponse()
            return answer.status, answer.read()

    def put(self, key, body):
        status, said = self.ask("PUT", f"{BUCKET}/{key}", body)
        assert status == 200, said
        return f"s3://{BUCKET}/{key}"


class Relay(Site):
    """Stands before SeaweedFS, for a log and for faults. What was signed is passed on untouched."""

    def __init__(self, seaweed):
        self.seaweed, self.put = seaweed, seaweed.put
        super().__init__()

    def answer(self, request):
        request.file = unquote(request.path).lstrip("/").partition("/")[2]
        request.kind = "tree" if "list-type" in request.query else "storage"
        with contextlib.closing(
            http.client.HTTPConnection("127.0.0.1", self.seaweed.port)
        ) as relay:
            relay.request(request.method, request.target, headers=dict(request.headers))
            answer = relay.getresponse()
            headers = {
                name: value for name, value in answer.getheaders() if name != "Transfer-Encoding"
            }
            if part := re.match(r"bytes (\d+)", answer.getheader("Content-Range", "")):
                request.start = int(part[1])
            is_file = request.kind == "storage" and answer.status < 300
            return Reply(answer.status, headers, answer.read(), is_file)


def aws_environment(url, folder):
    """All that leads to S3, with nothing of the user's own."""
    return {
        "AWS_ENDPOINT_URL": url,
        "AWS_ACCESS_KEY_ID": KEY,
        "AWS_SECRET_ACCESS_KEY": SECRET,
        "AWS_SHARED_CREDENTIALS_FILE": str(Path(folder, "credentials")),
        "AWS_CONFIG_FILE": str(Path(folder, "config")),
        "AWS_EC2_METADATA_DISABLED": "true",
    }

"""A stand-in for the Hugging Face hub. tests/oracles/test_stand_in.py has Python read from it."""

import functools
import hashlib
import json
import re
from urllib.parse import parse_qs, quote, unquote, urlencode

from sites import Reply, Site

CONVERTED = "refs/convert/parquet"
API = re.compile(
    r"/api/(?P<type>dataset|model)s/(?P<name>[^/]+/[^/]+)"
    r"(?:/(?P<kind>revision|tree|paths-info)/(?P<revision>[^/]+)(?:/(?P<file>.*))?)?"
)
RESOLVE = re.compile(
    r"/(?:(?P<type>dataset)s/)?(?P<name>[^/]+/[^/]+)"
    r"/(?P<kind>resolve|resolve-cache)/(?P<revision>[^/]+)/(?P<file>.+)"
)


def git_id(body):
    digest = hashlib.sha1(b"blob %d\0" % len(body))
    digest.update(body)
    return digest.hexdigest()


def error(status, code, message="", commit=None):
    headers = {"X-Error-Code": code, "X-Error-Message": message, "X-Repo-Commit": commit}
    reply = as_json({"error": message}, {name: value for name, value in headers.items() if value})
    reply.status = status
    return reply


def as_json(value, headers=()):
    return Reply(
        200, {"Content-Type": "application/json", **dict(headers)}, json.dumps(value).encode()
    )


class Blob:
    """A large one is kept in storage, and git holds only a pointer to it."""

    def __init__(self, body, is_large):
        self.body, self.is_large = body, is_large

    @functools.cached_property
    def tag(self):
        return hashlib.sha256(self.body).hexdigest() if self.is_large else git_id(self.body)

    @functools.cached_property
    def entry(self):
        size = len(self.body)
        if not self.is_large:
            return {"type": "file", "oid": self.tag, "size": size}
        pointer = f"oid sha256:{self.tag}\nsize {size}\n".encode()
        lfs = {"oid": self.tag, "size": size, "pointerSize": len(pointer)}
        return {"type": "file", "oid": git_id(pointer), "size": size, "lfs": lfs}


class Repository:
    def __init__(self, hub, name):
        self.hub, self.name, self.commits, self.refs = hub, name, {}, {}
        self.is_private = self.is_gated = False
        self.readers = set()  # the tokens that open it, if it is private or gated

    def commit(self, files, ref="main", commit=None):
        """Moves the ref to a new commit with just these files, which are text or bytes."""
        commit = commit or git_id(f"{self.name} {len(self.commits)}".encode())
        self.commits[commit], self.refs[ref] = {}, commit
        for path, body in files.items():
            self.put(commit, path, body)
        return commit

    def put(self, commit, path, body):
        body = body.encode() if isinstance(body, str) else body
        self.commits[commit][path] = Blob(body, self.hub.is_large(path, body))

    def entries(self, commit, folder="", is_recursive=True):
        """Folders come before files."""
        prefix = folder + "/" * bool(folder)
        files = {
            path: blob for path, blob in self.commits[commit].items() if path.startswith(prefix)
        }
        folders = {path[: at.start()] for path in files for at in re.finditer("/", path)}
        entries = [
            {"type": "directory", "oid": git_id(path.encode()), "size": 0, "path": path}
            for path in sorted(folders)
            if path.startswith(prefix)
        ]
        entries += [{**files[path].entry, "path": path} for path in sorted(files)]
        return [each for each in entries if is_recursive or "/" not in each["path"][len(prefix) :]]


class Hub(Site):
    def __init__(self):
        self.repositories, self.renamed, self.stored, self.listings = {}, {}, {}, {}
        self.tokens = None  # those that are valid, if not all are
        self.page_size, self.signature = 1000, 0
        self.names_errors, self.redirects_small_files = True, False
        self.is_large = lambda path, body: len(body) > 100_000 or path.endswith(".parquet")
        super().__init__()
        self.storage_port = self.listen()

    def add(self, name, files, type="dataset", **options):
        self.repositories[type, name] = repository = Repository(self, name)
        repository.commit(files, **options)
        return repository

    def expire_links(self):
        self.signature += 1

    @property
    def link_signature(self):
        return f"signed{self.signature}link"

    def answer(self, request):
        if request.port == self.storage_port:
            return self.storage(request)
        asked = API.fullmatch(request.path) or RESOLVE.fullmatch(request.path)
        if not asked:
            return Reply(404)
        request.kind = {None: "info", "revision": "info"}.get(asked["kind"], asked["kind"])
        request.file, name = unquote(asked["file"] or ""), asked["name"]
        if name in self.renamed:
            return Reply(307, {"Location": request.target.replace(name, self.renamed[name], 1)})

        token = request.headers.get("Authorization", "").removeprefix("Bearer ")
        if token and self.tokens is not None and token not in self.tokens:
            return error(401, None, "Invalid credentials in Authorization header")
        repository = self.repositories.get((asked["type"] or "model", name))
        if not repository or (repository.is_private and token not in repository.readers):
            if token:
                return error(404, "RepoNotFound", "Repository not found")
            return error(401, None, "Invalid username or password.")
        revision = unquote(asked["revision"] or "main")
        commit = repository.refs.get(revision, revision)
        if commit not in repository.commits:
            return error(404, "RevisionNotFound", f"Invalid rev id: {revision}")

        if request.kind == "info":
            return self.info(repository, commit)
        if request.kind == "tree":
            return self.tree(request, repository, commit)
        if request.kind == "paths-info":
            paths = parse_qs(request.body.decode())["paths"]
            return as_json([each for each in repository.entries(commit) if each["path"] in paths])
        # Anyone may list a gated repository, and read its card.
        if repository.is_gated and token not in repository.readers and request.file != "README.md":
            return error(403 if token else 401, "GatedRepo", f"Access to {name} is restricted.")
        return self.resolve(request, repository, commit)

    def info(self, repository, commit):
        return as_json(
            {
                "id": repository.name,
                "sha": commit,
                "private": repository.is_private,
                "gated": repository.is_gated and "manual",
                "siblings": [{"rfilename": path} for path in sorted(repository.commits[commit])],
            }
        )

    def tree(self, request, repository, commit):
        query, folder = request.query, request.file.strip("/")
        at = int(query.get("cursor", 0))
        key = commit, folder, query.get("recursive", "").lower() in ("true", "1")
        if not at:
            self.listings[repository, key] = repository.entries(*key)
        entries, end = self.listings[repository, key], at + self.page_size
        if folder and not entries:
            return self.no_entry(commit)
        following = f"{self.url}{request.path}?{urlencode({**query, 'cursor': end})}"
        link = {"Link": f'<{following}>; rel="next"'} if end < len(entries) else {}
        return as_json(entries[at:end], link)

    def no_entry(self, commit):
        if not self.names_errors:
            return Reply(404)
        return error(404, "EntryNotFound", "Entry not found", commit)

    def resolve(self, request, repository, commit):
        blob = repository.commits[commit].get(request.file)
        if not blob:
            return self.no_entry(commit)
        headers = {"X-Repo-Commit": commit, "X-Linked-Etag": f'"{blob.tag}"'}
        if blob.is_large:
            self.stored[blob.tag] = blob
            query = urlencode({"file": request.file, "Signature": self.link_signature})
            headers["X-Linked-Size"] = len(blob.body)
            headers["Location"] = f"http://127.0.0.1:{self.storage_port}/{blob.tag}?{query}"
            return Reply(302, headers, b"Found")
        if self.redirects_small_files and request.kind == "resolve":
            start = request.path.partition("/resolve/")[0]
            headers["Location"] = f"{start}/resolve-cache/{commit}/{quote(request.file)}"
            return Reply(307, headers, b"Moved")
        return self.send_file(
            request, blob.body, {"X-Repo-Commit": commit, "ETag": f'"{blob.tag}"'}
        )

    def storage(self, request):
        request.kind, request.file = "storage", request.query.get("file", "")
        if request.query.get("Signature") != self.link_signature:
            return Reply(403, body=b"<Error><Code>AccessDenied</Code></Error>")
        blob = self.stored[request.path[1:]]
        return self.send_file(request, blob.body, {"ETag": f'"storage-{blob.tag[::-4]}"'})

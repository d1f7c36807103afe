#!/usr/bin/env python3
"""Compares zonal serve with OpenSearch under wrk, and measures what HTTP adds to a search.

Both servers listen on 127.0.0.1, one at a time, with their data in a temporary folder.
"""

import argparse
import contextlib
import json
import os
import re
import shutil
import socket
import subprocess
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
ZONES = {"title": 3, "author": 1, "abstract": 2, "body": 1}
FACETS = ["section", "tags"]
CLASSES = ["or", "facet"]
CONNECTIONS = 16
Json = dict[str, Any]


def free_port() -> int:
    with socket.socket() as s:
        s.bind(("127.0.0.1", 0))
        return s.getsockname()[1]


def call(url: str, body: Json | str | None = None, method: str | None = None) -> Json:
    data = None if body is None else (body if isinstance(body, str) else json.dumps(body)).encode()
    request = urllib.request.Request(url, data, {"Content-Type": "application/json"}, method=method)
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=90) as response:
        return json.load(response)


@contextlib.contextmanager
def running(process: subprocess.Popen[bytes], ready: str, log: Path) -> Iterator[None]:
    try:
        for _ in range(360):
            with contextlib.suppress(OSError):
                call(ready)
                break
            if process.poll() is not None:
                raise SystemExit(f"the server ended:\n{log.read_text()[-2000:]}")
            time.sleep(0.25)
        yield
    finally:
        process.kill()
        process.wait()


def wrk(url: str, bodies: list[Json], connections: int, seconds: int) -> float:
    """Returns the requests answered each second. Any refusal or error ends the run."""
    with tempfile.NamedTemporaryFile("w") as file:
        file.writelines(json.dumps(body) + "\n" for body in bodies)
        file.flush()
        command = ["wrk", "-t1", f"-c{connections}", f"-d{seconds}s", "--timeout", "30s", "-s", str(HERE / "bodies.lua"), url, "--", file.name]
        report = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    if "Non-2xx" in report or "Socket errors" in report:
        raise SystemExit(report)
    return float(re.findall(r"Requests/sec:\s*(\S+)", report)[0])


def zonal_body(words: str, kind: str) -> Json:
    return {"query": words, "no_total": True, "facets": FACETS if kind == "facet" else []}


def opensearch_body(words: str, kind: str) -> Json:
    fields = [f"{zone}^{weight}" for zone, weight in ZONES.items()]
    body: Json = {"query": {"multi_match": {"query": words, "type": "most_fields", "fields": fields}}, "track_total_hits": False}
    if kind == "facet":
        body["aggs"] = {field: {"terms": {"field": field, "size": 100}} for field in FACETS}
    return body


def measure_zonal(corpus: Path, work: Path, queries: dict[str, list[str]], seconds: int) -> dict[str, float]:
    command, index, schema, log = work / "zonal", work / "index", work / "schema.json", work / "zonal.log"
    subprocess.run(["go", "build", "-o", command, "./cmd/zonal"], cwd=HERE.parent.parent, check=True)
    fields = {zone: {"type": "text", "weight": weight} for zone, weight in ZONES.items()}
    schema.write_text(json.dumps({"fields": fields | {field: {"type": "keyword"} for field in FACETS}}))
    subprocess.run([command, "load", index, corpus / "records.jsonl", "--schema", schema], check=True, stdout=subprocess.DEVNULL)
    subprocess.run([command, "compact", index], check=True, stdout=subprocess.DEVNULL)
    address = f"127.0.0.1:{free_port()}"
    url, figures = f"http://{address}/search", {}
    with log.open("w") as output, running(subprocess.Popen([command, "serve", index, "--listen", address], stderr=output), f"http://{address}/readyz", log):
        figures["matches"] = sum(call(url, {"query": words, "no_hits": True})["total"] for words in queries["or"])
        for kind in CLASSES:
            bodies = [zonal_body(words, kind) for words in queries[kind]]
            wrk(url, bodies, CONNECTIONS, 1)
            figures[kind] = wrk(url, bodies, CONNECTIONS, seconds)
        figures["over HTTP"] = 1e6 / wrk(url, [zonal_body(words, "or") for words in queries["or"]], 1, seconds)
    benchmark = ["go", "test", "-run", "^$", "-bench", "BenchmarkSearch/library", "-benchtime", "3s"]
    report = subprocess.run(benchmark, cwd=HERE, env=os.environ | {"ZONAL_CORPUS": str(corpus)}, check=True, capture_output=True, text=True).stdout
    figures["in process"] = float(re.findall(r"(\S+) ns/op", report)[0]) / 1000
    return figures


def start_opensearch(prefix: Path, work: Path, port: int) -> subprocess.Popen[bytes]:
    """Starts one node with a copy of its configuration. OpenSearch does not run as root."""
    home, node = prefix / "libexec/opensearch", work / "node"
    (home / "plugins").mkdir(exist_ok=True)  # the package lacks this empty folder, and the node needs it
    shutil.copytree(home / "config", node / "config")
    settings = {
        "discovery.type": "single-node", "network.host": "127.0.0.1", "http.port": port, "transport.port": free_port(),
        "path.data": node / "data", "path.logs": node / "logs", "cluster.routing.allocation.disk.threshold_enabled": "false",
    }
    (node / "config/opensearch.yml").write_text("".join(f"{name}: {value}\n" for name, value in settings.items()))
    options = node / "config/jvm.options"
    options.write_text("".join(line for line in options.read_text().splitlines(True) if "logs/" not in line))
    user = "nobody" if os.geteuid() == 0 else None
    if user:
        work.chmod(0o755)
        subprocess.run(["chown", "-R", user, node], check=True)
    environment = {"PATH": os.environ["PATH"], "OPENSEARCH_JAVA_HOME": str(prefix / "lib/jvm"), "OPENSEARCH_PATH_CONF": str(node / "config"), "OPENSEARCH_TMPDIR": str(node)}
    with (work / "opensearch.log").open("w") as output:
        return subprocess.Popen([home / "bin/opensearch"], cwd=node, env=environment, user=user, stdout=output, stderr=output)


def load_opensearch(url: str, corpus: Path) -> None:
    properties = {zone: {"type": "text"} for zone in ZONES} | {field: {"type": "keyword"} for field in FACETS} | {"size": {"type": "long"}}
    call(url, method="PUT", body={
        "settings": {
            "number_of_shards": 1, "number_of_replicas": 0, "requests.cache.enable": False, "refresh_interval": -1,
            "analysis.analyzer.default": {"type": "english", "stopwords": "_none_"},
        },
        "mappings": {"dynamic": False, "properties": properties},
    })
    with (corpus / "records.jsonl").open() as file:
        lines = [json.dumps({"index": {"_id": json.loads(line)["id"]}}) + "\n" + line for line in file]
    for start in range(0, len(lines), 10_000):
        if call(f"{url}/_bulk?filter_path=errors", "".join(lines[start : start + 10_000]))["errors"]:
            raise SystemExit("OpenSearch refused a record")
    for step in ["_refresh", "_forcemerge?max_num_segments=1", "_refresh"]:
        call(f"{url}/{step}", method="POST")


def measure_opensearch(args: argparse.Namespace, work: Path, queries: dict[str, list[str]]) -> dict[str, float]:
    port, figures = free_port(), {}
    url = f"http://127.0.0.1:{port}/records"
    with running(start_opensearch(args.opensearch, work, port), f"http://127.0.0.1:{port}/_cluster/health", work / "opensearch.log"):
        load_opensearch(url, args.corpus)
        figures["matches"] = sum(call(f"{url}/_count", {"query": opensearch_body(words, "or")["query"]})["count"] for words in queries["or"])
        bodies = {kind: [opensearch_body(words, kind) for words in queries[kind]] for kind in CLASSES}
        wrk(f"{url}/_search", [body for kind in CLASSES for body in bodies[kind]], CONNECTIONS, args.warm_up)
        rounds = [{kind: wrk(f"{url}/_search", bodies[kind], CONNECTIONS, args.seconds) for kind in CLASSES} for _ in range(2)]
        print("OpenSearch's two rounds, of which the better counts:", rounds)
    return figures | {kind: max(r[kind] for r in rounds) for kind in CLASSES}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=lambda p: Path(p).resolve(), help="a folder with records.jsonl and queries.jsonl")
    parser.add_argument("opensearch", type=lambda p: Path(p).resolve(), help="a conda prefix with opensearch; under root, one that the user nobody can read")
    parser.add_argument("--seconds", type=int, default=6, help="of each measurement")
    parser.add_argument("--warm-up", type=int, default=60, help="seconds of searches that OpenSearch gets first")
    args = parser.parse_args()
    specs = [json.loads(line) for line in (args.corpus / "queries.jsonl").read_text().splitlines()]
    queries = {kind: [" ".join(spec["words"]) for spec in specs if spec["class"] == kind] for kind in CLASSES}
    with tempfile.TemporaryDirectory() as work:
        ours = measure_zonal(args.corpus, Path(work), queries, args.seconds)
        print(f"ten records: {ours['in process']:.0f} µs in process, {ours['over HTTP']:.0f} µs over HTTP, which adds {ours['over HTTP'] - ours['in process']:.0f}", flush=True)
        theirs = measure_opensearch(args, Path(work), queries)
    print(f"matches of all or queries: Zonal {ours['matches']}, OpenSearch {theirs['matches']}")
    for kind in CLASSES:
        print(f"{kind}: Zonal {ours[kind]:.0f} requests a second, OpenSearch {theirs[kind]:.0f}, ratio {ours[kind] / theirs[kind]:.1f}")


if __name__ == "__main__":
    main()

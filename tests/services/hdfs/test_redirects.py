"""Redirects that a healthy cluster does not give, from a mock name node."""

import contextlib
import http.server
import json
import ssl
import threading

from tests.services.support.certificates import Certificates
from tests.services.support.service import LOOPBACK

_CONTENT = b"n\n1\n"
_STATUS = {"FileStatus": {"type": "FILE", "length": len(_CONTENT), "modificationTime": 0}}


class _Node(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.authorizations.append(self.headers["Authorization"])
        opens, target = "op=OPEN" in self.path, self.server.data_node
        self.send_response(307 if opens and target else 200)
        if opens and target:
            self.send_header("Location", target.url + self.path)
        body = _CONTENT if opens else json.dumps(_STATUS).encode()
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


@contextlib.contextmanager
def node(data_node=None, certificates=None):
    """Serves one file at any path, and keeps the `authorizations` that it is sent."""
    with http.server.HTTPServer((LOOPBACK, 0), _Node) as server:
        server.data_node, server.authorizations = data_node, []
        server.url = f"{'https' if certificates else 'http'}://{LOOPBACK}:{server.server_port}"
        if certificates:
            tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            tls.load_cert_chain(certificates.certificate, certificates.key)
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def define(site, name_node, **settings):
    site.define({"kind": "source", "name": "lake", "type": "hdfs", "url": name_node.url, **settings})
    site.dataset("t", source="lake", path="/a.csv")
    site.report("r", "t", ["t.n"])


def test_tls_is_not_given_up(site, tmp_path, monkeypatch):
    certificates = Certificates(tmp_path / "tls")
    monkeypatch.setenv("SSL_CERT_FILE", str(certificates.authority))
    with node() as data_node, node(data_node, certificates) as name_node:
        define(site, name_node)
        assert "would send the data unencrypted" in site.problems()
    assert data_node.authorizations == []


def test_a_data_node_is_sent_no_ticket(site, kdc):
    with node() as data_node, node(data_node) as name_node:
        define(site, name_node, principal="redirected", keytab=str(kdc.keytab("redirected", ["redirected"])))
        assert site.start().column("r") == [1]
    assert {header.split()[0] for header in name_node.authorizations} == {"Negotiate"}
    assert set(data_node.authorizations) == {None}

"""Real HDFS clusters: an open one with a standby name node, and one secured by Kerberos and TLS."""

import contextlib
import http.client
import signal
from pathlib import Path
from urllib.parse import quote

from tests.services.support.certificates import Certificates
from tests.services.support.kerberos import REALM
from tests.services.support.relay import Relay
from tests.services.support.service import INSTALLED, LOOPBACK, Service, free_port, is_listening, run_tool

FILES_PER_PAGE = 3
_SETTINGS = {
    "dfs.ls.limit": FILES_PER_PAGE,
    "dfs.blocksize": 1 << 20,
    "dfs.namenode.edits.noeditlogchannelflush": "true",
}


class Hdfs(Service):
    prefix = "hdfs://warehouse/"

    def __init__(self, folder, name_nodes=2, settings=None, java_options=()):
        self._control = free_port()
        command = [
            *(INSTALLED / "hadoop/bin/java", "-Xmx1g", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"),
            *(f"-Djava.io.tmpdir={folder}", "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn", *java_options),
            *(
                "--class-path",
                f"{INSTALLED}/hadoop/jars/*:{folder}",
                Path(__file__).with_name("Cluster.java"),
            ),
            *(folder / "data", self._control, name_nodes),
            *(f"{key}={value}" for key, value in (_SETTINGS | (settings or {})).items()),
        ]
        ready = lambda: is_listening(self._control)  # noqa: E731
        super().__init__("HDFS", command, folder / "log", ready, signal.SIGKILL, cwd=folder)

    def source(self, **settings):
        return self._source("http", self._ports()[:-1], {"user": "reports"} | settings)

    @contextlib.contextmanager
    def relayed(self):
        """A relay in front of every node, and the `source` that goes through it."""
        ports = self._ports()
        with Relay(ports) as relay:
            yield relay, self.source(url=[f"http://{LOOPBACK}:{port}" for port in relay.ports[:-1]])

    def put(self, path, content):
        self._ask("PUT", path, content)

    def remove(self, path):
        self._ask("DELETE", path)

    def restrict(self, path, owner):
        self._ask("RESTRICT", path, owner.encode())

    def fail_over(self):
        self._ask("FAILOVER")

    def _source(self, scheme, ports, settings):
        urls = [f"{scheme}://{LOOPBACK}:{port}" for port in ports]
        return {"kind": "source", "name": "lake", "type": "hdfs", "url": urls} | settings

    def _ports(self):
        return [int(port) for port in self._ask("GET").split()]

    def _ask(self, method, path="", content=None):
        with contextlib.closing(http.client.HTTPConnection(LOOPBACK, self._control)) as control:
            control.request(method, quote(f"/{path}"), content)
            reply = control.getresponse()
            text = reply.read().decode()
        assert reply.status == 200, text
        return text


class SecureHdfs(Hdfs):
    def __init__(self, folder, kdc):
        self.certificates = Certificates(folder / "tls")
        self._write_key_store(folder)
        keytab = kdc.cluster_keytab
        service, web = f"hdfs/localhost@{REALM}", f"HTTP/{LOOPBACK}@{REALM}"
        (folder / "secret").write_text("signs the cookies")
        settings = {
            "hadoop.security.authentication": "kerberos",
            "hadoop.http.filter.initializers": "org.apache.hadoop.security.AuthenticationFilterInitializer",
            "hadoop.http.authentication.type": "kerberos",
            "hadoop.http.authentication.kerberos.principal": web,
            "hadoop.http.authentication.kerberos.keytab": keytab,
            "hadoop.http.authentication.signature.secret.file": folder / "secret",
            "dfs.web.authentication.kerberos.principal": web,
            "dfs.web.authentication.kerberos.keytab": keytab,
            "dfs.block.access.token.enable": "true",
            "dfs.data.transfer.protection": "authentication",
            "dfs.http.policy": "HTTPS_ONLY",
        }
        for node in ("namenode", "datanode"):
            settings[f"dfs.{node}.kerberos.principal"] = service
            settings[f"dfs.{node}.keytab.file"] = keytab
        settings["dfs.namenode.https-address"] = settings["dfs.datanode.https.address"] = f"{LOOPBACK}:0"
        super().__init__(folder, 1, settings, [f"-Djava.security.krb5.conf={kdc.settings}"])

    def source(self, **settings):
        return self._source(
            "https", self._ports()[:-1], {"caFile": str(self.certificates.authority)} | settings
        )

    def _write_key_store(self, folder):
        store = {"location": folder / "keys.p12", "type": "pkcs12", "password": "password"}
        run_tool(
            *("openssl", "pkcs12", "-export", "-out", store["location"], "-passout", "pass:password"),
            *("-in", self.certificates.certificate, "-inkey", self.certificates.key),
        )
        properties = "".join(
            f"<property><name>ssl.server.keystore.{key}</name><value>{value}</value></property>"
            for key, value in store.items()
        )
        (folder / "ssl-server.xml").write_text(f"<configuration>{properties}</configuration>")

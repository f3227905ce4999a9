"""A Kerberos realm with a real KDC."""

import os

from tests.services.support.service import INSTALLED, LOOPBACK, Service, free_port, is_listening, run_tool

REALM = "RECKONER.TEST"
_PROGRAMS = INSTALLED / "hadoop/sbin"
_SETTINGS = """
[libdefaults]
default_realm = {realm}
dns_lookup_kdc = false
dns_lookup_realm = false
dns_canonicalize_hostname = false
qualify_shortname = ""
rdns = false
udp_preference_limit = 1
# Tickets are otherwise accepted for five minutes past their end.
clockskew = 1

[realms]
{realm} = {{
  kdc = {address}
  kdc_listen = {address}
  kdc_tcp_listen = {address}
  database_name = {folder}/principals
  key_stash_file = {folder}/stash
}}

[logging]
kdc = STDERR
"""


class Kdc(Service):
    def __init__(self, folder):
        self.folder, self.settings, port = folder, folder / "krb5.conf", free_port()
        self.settings.write_text(_SETTINGS.format(realm=REALM, address=f"{LOOPBACK}:{port}", folder=folder))
        self._environment = os.environ | {
            "KRB5_CONFIG": str(self.settings),
            "KRB5_KDC_PROFILE": str(self.settings),
        }
        run_tool(_PROGRAMS / "kdb5_util", "create", "-s", "-P", "master key", env=self._environment)
        self.cluster_keytab = self.keytab("cluster", ["hdfs/localhost", f"HTTP/{LOOPBACK}"])
        command = [_PROGRAMS / "krb5kdc", "-n"]
        super().__init__(
            "the KDC", command, folder / "log", lambda: is_listening(port), env=self._environment
        )

    def keytab(self, name, principals, ticket_seconds=36_000):
        """Creates the principals, and returns a keytab that has them all."""
        path = self.folder / f"{name}.keytab"
        for principal in principals:
            self._administer("addprinc", "-randkey", "-maxlife", f"{ticket_seconds}s", principal)
            self._administer("ktadd", "-k", path, principal)
        return path

    def sign_ins(self, principal):
        """How many ticket-granting tickets the principal has been given."""
        lines = self.log.read_text().splitlines()
        return sum("AS_REQ" in line and "ISSUE" in line and f" {principal}@" in line for line in lines)

    def _administer(self, *words):
        run_tool(_PROGRAMS / "kadmin.local", "-p", "admin", *words, env=self._environment)

"""MySQL and PostgreSQL, behind the same methods."""

import contextlib
import getpass
import os
import pwd
import signal
import stat
import tempfile
import uuid
from pathlib import Path

from bench.driver import ROOT
from tests.services.support.certificates import Certificates
from tests.services.support.service import INSTALLED, LOOPBACK, Service, free_port, run_tool

DATABASE, USER, PASSWORD = "bi", "reports", "pass word: s3cret"


def literal(value):
    """For either server: `execute` turns MySQL's backslash escapes off."""
    return "null" if value is None else "'" + str(value).replace("'", "''") + "'"


class Database(Service):
    """A server with the database `bi`, in which the user `reports` may do anything."""

    type = port = certificates = _running_sql = _creating_sql = None

    def execute(self, sql, database=DATABASE):
        """Runs statements as an administrator. Returns their rows, as lists of texts."""
        return [line.split("\t") for line in self._administer(sql, database).splitlines()]

    def running_queries(self):
        """Those of the user `reports`."""
        return [query for [query] in self.execute(self._running_sql)]

    def insert_sql(self, table, rows):
        values = ", ".join(f"({', '.join(map(literal, row))})" for row in rows)
        return f"insert into {table} values {values};"

    def source(self, name="db", **settings):
        """The `source` resource for this server."""
        address = {"host": LOOPBACK, "port": self.port, "database": DATABASE}
        account = {"user": USER, "password": PASSWORD}
        return {"kind": "source", "name": name, "type": self.type, **address, **account, **settings}

    def new_catalog(self):
        """The setting `catalog` for a new, empty database."""
        name = f"catalog_{uuid.uuid4().hex}"
        self.execute(self._creating_sql.format(name=name, user=USER))
        source = self.source(database=name)
        return {key: value for key, value in source.items() if key not in ("kind", "name")}

    def _administer(self, sql, database):
        raise NotImplementedError

    def _answers(self, database):
        try:
            return bool(self._administer("select 1", database))
        except RuntimeError:
            return False


class MySql(Database):
    type = "mysql"
    _creating_sql = "create database {name} character set latin1; grant all on {name}.* to {user}"
    _running_sql = f"select info from information_schema.processlist where `user` = '{USER}'"

    def __init__(self, folder):
        self.port, self.certificates = free_port(), Certificates(folder / "tls")
        self._socket = folder / "socket"
        server = [
            *(INSTALLED / "mysql/bin/mysqld", "--no-defaults", f"--user={getpass.getuser()}"),
            *(f"--datadir={folder / 'data'}", "--skip-log-bin", "--innodb-flush-log-at-trx-commit=2"),
            *(f"--ssl-cert={self.certificates.certificate}", f"--ssl-key={self.certificates.key}"),
        ]
        run_tool(*server, "--initialize-insecure")
        server += [f"--bind-address={LOOPBACK}", f"--port={self.port}", f"--socket={self._socket}"]
        server += ["--mysqlx=OFF", "--local-infile=ON", "--default-time-zone=+08:00"]
        super().__init__("MySQL", server, folder / "log", lambda: self._answers("mysql"))

    def create_database(self):
        self._administer(
            f"create database {DATABASE}; create user {USER} identified by {literal(PASSWORD)};"
            f"grant all on {DATABASE}.* to {USER}",
            "mysql",
        )

    def _administer(self, sql, database):
        return run_tool(
            *(INSTALLED / "mysql/bin/mysql", "--no-defaults", f"--socket={self._socket}", "--user=root"),
            *("--batch", "--raw", "--skip-column-names", "--default-character-set=utf8mb4", database),
            input=f"set sql_mode = 'NO_BACKSLASH_ESCAPES,ANSI_QUOTES';\n{sql}",
        )


class Postgres(Database):
    type = "postgres"
    _creating_sql = "create database {name} owner {user}"
    _running_sql = f"select query from pg_stat_activity where usename = '{USER}' and state = 'active'"

    def __init__(self, folder):
        self.port, self.certificates = free_port(), Certificates(folder / "tls")
        self._folder = folder
        programs, options = INSTALLED / "postgres", {"cwd": folder}
        if os.geteuid() == 0:
            programs, options = self._hand_over(programs, folder)
        run_tool(
            *(programs / "bin/initdb", "--pgdata=data", "--username=postgres", "--no-sync"),
            *("--encoding=UTF8", "--no-locale", "--auth-local=trust", "--auth-host=scram-sha-256"),
            **options,
        )
        settings = {
            **{"listen_addresses": LOOPBACK, "port": self.port, "unix_socket_directories": folder},
            **{"ssl_cert_file": self.certificates.certificate, "ssl_key_file": self.certificates.key},
            **{"ssl": "on", "fsync": "off", "TimeZone": "<+08>-8", "DateStyle": "German"},
        }
        server = [programs / "bin/postgres", "-D", "data", *(f"--{k}={v}" for k, v in settings.items())]
        super().__init__(
            "PostgreSQL", server, folder / "log", lambda: self._answers("postgres"), signal.SIGINT, **options
        )

    @staticmethod
    def _hand_over(programs, folder):
        """PostgreSQL refuses to run as root. It cannot be moved either, as it knows its own path: where
        only root can reach it, it is installed once more, from the installer's cache."""
        nobody = pwd.getpwnam("nobody")
        for path in (folder, *folder.rglob("*")):
            os.chown(path, nobody.pw_uid, nobody.pw_gid)
        if not all(step.stat().st_mode & stat.S_IXOTH for step in (programs, *programs.resolve().parents)):
            run_tool(ROOT / "scripts/setup-services.sh", folder, "--service", "postgres", umask=0o022)
            programs = folder / "postgres"
        return programs, {"cwd": folder, "user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}

    def create_database(self):
        self._administer(
            f"create user {USER} password {literal(PASSWORD)}; create database {DATABASE} owner {USER};"
            f"grant pg_read_all_data, pg_write_all_data to {USER}",
            "postgres",
        )

    def _administer(self, sql, database):
        return run_tool(
            *(INSTALLED / "postgres/bin/psql", "--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=1"),
            *("--no-align", "--tuples-only", "--field-separator=\t", f"--host={self._folder}"),
            *(f"--port={self.port}", "--username=postgres", database),
            input=sql,
            env={"PGCLIENTENCODING": "UTF8"},
        )


@contextlib.contextmanager
def running(kind):
    """Outside pytest's folders, which only their owner can enter and are too deep for a socket's name."""
    with tempfile.TemporaryDirectory(prefix=f"{kind.type}-") as folder, kind(Path(folder)) as server:
        server.create_database()
        yield server

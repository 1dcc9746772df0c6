"""Four real SQL engines. The servers run in a temporary folder, on a Unix socket alone."""

import atexit
import os
import shutil
import sqlite3
import subprocess
import tempfile
import time
from contextlib import ExitStack, closing, suppress
from functools import cache
from glob import glob

import duckdb
import pg8000.dbapi
import pymysql
import pytest

RUNNING = ExitStack()
atexit.register(RUNNING.close)
_IS_ROOT = hasattr(os, "geteuid") and os.geteuid() == 0


def program(name, *folders):
    """A program's path. If it is absent the test is skipped or, where all must run, fails."""
    path = shutil.which(name, path=os.pathsep.join([os.environ["PATH"], *folders]))
    if path is None or os.name == "nt":
        give_up = pytest.fail if os.environ.get("DEEPRULES_REQUIRE_ENGINES") else pytest.skip
        give_up(f"{name} is not installed.")
    return path


class Database:
    def __init__(self, connection, quote='"', mark="?", double="DOUBLE"):
        self._cursor = RUNNING.enter_context(closing(connection)).cursor()
        self._quote, self._mark, self._double = quote, mark, double

    def run(self, statement, *values):
        self._cursor.execute(statement, *values)
        return self._cursor.fetchall() if self._cursor.description else None

    def load(self, types, rows):
        """Make the table `t`, whose column `_n` numbers the rows."""
        quote = self._quote
        columns = [
            f"{quote}{name.replace(quote, quote * 2)}{quote} {kind.replace('DOUBLE', self._double)}"
            for name, kind in types.items()
        ]
        self.run("DROP TABLE IF EXISTS t")
        self.run(f"CREATE TABLE t ({', '.join(['_n INTEGER', *columns])})")
        marks = ", ".join([f"({', '.join([self._mark] * (len(types) + 1))})"] * len(rows))
        values = [value for n, row in enumerate(rows) for value in (n, *map(row.get, types))]
        self.run(f"INSERT INTO t VALUES {marks}", values)


@cache
def database(engine):
    if engine == "sqlite":
        return Database(sqlite3.connect(":memory:"))
    if engine == "duckdb":
        return Database(duckdb.connect(config={"threads": 1}))
    return {"postgresql": _postgresql, "mysql": _mariadb}[engine]()


def _postgresql():
    folders = sorted(glob("/usr/lib/postgresql/*/bin"), reverse=True)
    initdb, postgres = (program(name, *folders) for name in ("initdb", "postgres"))
    folder = _folder()
    _prepare(
        [initdb, "--no-sync", "--auth=trust", "-U", "test", "-E", "UTF8", "--locale=C", "data"],
        folder,
    )
    settings = ["listen_addresses=", f"unix_socket_directories={folder}", "fsync=off", "jit=off"]
    connection = _serve(
        [postgres, "-D", "data", "-p", "5432", *(f"--{each}" for each in settings)],
        folder,
        lambda: pg8000.dbapi.connect(
            "test", database="postgres", unix_sock=f"{folder}/.s.PGSQL.5432"
        ),
    )
    connection.autocommit = True
    return Database(connection, mark="%s", double="DOUBLE PRECISION")


def _mariadb():
    install, server = (program(name, "/usr/sbin") for name in ("mariadb-install-db", "mariadbd"))
    folder = _folder()
    # Its own defaults, and no file of the machine's: text ignores case and trailing spaces.
    options = ["--no-defaults", f"--datadir={folder}/data", "--innodb-log-file-size=4M"]
    _prepare([install, *options, "--auth-root-authentication-method=normal"], folder)
    connection = _serve(
        [server, *options, "--skip-networking", f"--socket={folder}/socket"],
        folder,
        lambda: pymysql.connect(user="root", unix_socket=f"{folder}/socket", autocommit=True),
    )
    found = Database(connection, quote="`", mark="%s")
    found.run("CREATE DATABASE scoring CHARACTER SET utf8mb4")
    found.run("USE scoring")
    found.run("SET default_storage_engine = MyISAM")
    return found


def _as_user():
    """Neither server runs as root."""
    return {"user": "nobody"} if _IS_ROOT else {}


def _folder():
    folder = RUNNING.enter_context(tempfile.TemporaryDirectory())
    if _IS_ROOT:
        shutil.chown(folder, **_as_user())
    return folder


def _prepare(command, folder):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, **_as_user())
    assert done.returncode == 0, done.stdout + done.stderr


def _serve(command, folder, connect):
    log = RUNNING.enter_context(tempfile.TemporaryFile("w+"))  # noqa: SIM115
    server = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log, **_as_user())
    RUNNING.enter_context(server)
    RUNNING.callback(server.terminate)
    give_up = time.monotonic() + 300
    while server.poll() is None and time.monotonic() < give_up:
        with suppress(pg8000.Error, pymysql.Error):
            return connect()
        time.sleep(0.1)
    log.seek(0)
    pytest.fail(f"{command[0]} did not start:\n{log.read()}")

"""A PostgreSQL server of our own, in a temporary folder, reached by a socket in that folder."""

import glob
import itertools
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

# PostgreSQL refuses to run as root.
OWNER = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
# The one role that must give a password.
GUARDED = "guarded"


def programs():
    """The folder of the server's programs, which Debian keeps off the PATH."""
    debian = sorted(glob.glob("/usr/lib/postgresql/*/bin/initdb"))
    initdb = debian[-1] if debian else shutil.which("initdb")
    return initdb and Path(initdb).resolve().parent


class Server:
    def __init__(self, *, durable=False):
        self.folder = Path(tempfile.mkdtemp(prefix="ladderdb-pg-"))
        self.data = self.folder / "data"
        self._durable = durable
        self._numbers = itertools.count()
        if OWNER:
            shutil.chown(self.folder, OWNER)

    def __enter__(self):
        self.create()
        self.start()
        return self

    def __exit__(self, *exception):
        self.stop()
        shutil.rmtree(self.folder)

    def run(self, program, *arguments):
        command = [programs() / program, *arguments]
        subprocess.run(command, user=OWNER, cwd=self.folder, check=True, capture_output=True)

    def create(self):
        self.run("initdb", "-D", self.data, "-U", "admin", "-E", "UTF8", "--no-locale", "--no-sync")
        rules = self.data / "pg_hba.conf"
        rules.write_text(f"local all {GUARDED} scram-sha-256\n{rules.read_text()}")

    def start(self):
        options = f"-k {self.folder} -c listen_addresses= -c fsync={self._durable}"
        self.run("pg_ctl", "-D", self.data, "-l", self.folder / "log", "-o", options, "-w", "start")

    def stop(self, mode="fast"):
        """The mode `immediate` is a crash."""
        if (self.data / "postmaster.pid").exists():
            self.run("pg_ctl", "-D", self.data, "-m", mode, "-w", "stop")

    def url(self, database="postgres", user="admin"):
        return f"postgresql://{user}@/{database}?host={self.folder}"

    def sql(self, statement, database="postgres"):
        import psycopg

        with psycopg.connect(self.url(database), autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else None

    def new_database(self, template="template0"):
        """The name of a new database that sorts by an English locale, as most servers do."""
        name = f"test{next(self._numbers)}"
        locale = "LOCALE_PROVIDER icu ICU_LOCALE 'en'"
        self.sql(f"CREATE DATABASE {name} TEMPLATE {template} STRATEGY file_copy {locale}")
        return name


class Standby(Server):
    """A hot standby that follows `primary`."""

    def __init__(self, primary):
        super().__init__()
        self._primary = primary

    def create(self):
        source = ("-h", self._primary.folder, "-U", "admin")
        self.run("pg_basebackup", "-D", self.data, *source, "-R", "--checkpoint=fast", "--no-sync")


def pgbouncer_program():
    return shutil.which("pgbouncer", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")


class PgBouncer:
    """A pooler in transaction mode before `server`. It lends its connections in turn."""

    CONNECTIONS = 2

    def __init__(self, server):
        self._server = server
        self.folder = Path(tempfile.mkdtemp(prefix="ladderdb-pool-"))
        if OWNER:
            shutil.chown(self.folder, OWNER)

    def __enter__(self):
        (self.folder / "pgbouncer.ini").write_text(
            f"[databases]\n* = host={self._server.folder} user=admin\n"
            f"[pgbouncer]\nunix_socket_dir = {self.folder}\nlisten_port = 5432\nauth_type = any\n"
            f"pool_mode = transaction\ndefault_pool_size = {self.CONNECTIONS}\n"
            "server_round_robin = 1\nquery_wait_timeout = 30\n"
        )
        command = [pgbouncer_program(), "--quiet", "pgbouncer.ini"]
        self._process = subprocess.Popen(command, user=OWNER, cwd=self.folder)
        while not (self.folder / ".s.PGSQL.5432").exists():
            assert self._process.poll() is None
            time.sleep(0.02)
        return self

    def __exit__(self, *exception):
        self._process.kill()
        self._process.wait()
        shutil.rmtree(self.folder)

    def url(self, database):
        return f"postgresql://admin@/{database}?host={self.folder}"

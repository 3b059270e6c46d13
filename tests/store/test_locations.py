"""Naming a database: paths, URLs, its own files, and passwords."""

import os
import subprocess
import sys
import traceback
from pathlib import Path
from urllib.parse import quote

import pytest

import ladderdb
from ladderdb._store.sqlite import file_uri

from postgres_server import GUARDED
from support import LADDERDB, ROOT, unix_only

# Each holds the mark on both sides of its odd characters, so half a leak shows too.
MARK = "s3cr3t"
PASSWORDS = [f"{MARK}{odd}{MARK}" for odd in ("", "@", ":/", "%", "?a=b#", " ", "&'\"[", "ż")]


def files():
    return sorted(name for name in os.listdir() if name != ".stdin")


NAMES_ON_UNIX = [pytest.param(it, marks=unix_only) for it in ("a?b.db", "a b:c.db", "file:a")]


@pytest.mark.parametrize("name", ["a#b.db", "100%25.db", "żółw.db", *NAMES_ON_UNIX])
def test_a_path_means_the_file_of_exactly_that_name(run, name):
    assert run("add cat --db", name).code == 0
    assert files() == [name]
    assert run("export --db", name).out == "cat\n"


@unix_only
def test_a_path_is_followed_as_the_system_follows_it(run):
    Path("far/away").mkdir(parents=True)
    os.symlink("far/away", "link")
    run("add cat --db link/../words.db")
    assert Path("far/words.db").exists()


def test_the_flag_outranks_the_variable_which_outranks_the_data_folder(run, monkeypatch, tmp_path):
    run("db migrate")
    default = tmp_path / "data-home" / "ladderdb" / "ladderdb.db"
    assert run("db info --json").json["location"] == str(default)
    monkeypatch.setenv("LADDERDB_DB", "sqlite:///variable.db")
    run("db migrate")
    run("db migrate --db flag.db")
    assert files() == ["data-home", "flag.db", "variable.db"]


@pytest.mark.parametrize(
    "line",
    [
        "solve a b",
        "remove a",
        "list",
        "db info",
        "db check",
        "db vacuum",
        "db reindex",
        "db backup b",
    ],
)
def test_a_mistyped_path_is_an_error_and_is_not_created(run, line):
    assert run(line, "--db", "mistyped.db").code == 3
    assert files() == []


@pytest.mark.parametrize(
    ("location", "code"),
    [("", 2), (":memory:", 2), ("mysql://x/y", 2), ("new/", 2), ("no/such.db", 3), (".", 4)],
)
def test_what_cannot_be_a_database_is_refused(run, location, code):
    assert run("add cat --db", location).code == code
    assert files() == []


@unix_only
def test_a_named_pipe_is_no_database(run):
    os.mkfifo("pipe")
    assert "not a ladderdb database" in run("add cat --db pipe").err


@pytest.mark.parametrize(
    "line",
    [
        *("load", "add --file", "batch", "puzzle audit", "export -o"),
        *("graph export --format dot -o", "db backup --force", "db restore --yes"),
    ],
)
def test_the_database_is_refused_as_its_own_input_or_output(run, monkeypatch, line):
    monkeypatch.setenv("LADDERDB_DB", "words")
    run("add cat cot")
    os.symlink("words", "link")
    os.link("words", "twin")
    # Wine makes no symbolic links.
    for path in ("words", "twin", "words-wal", *filter(os.path.islink, ["link"])):
        result = run(line, path)
        assert (result.code, "database itself" in result.err) == (2, True), path
    assert run("export").lines == ["cat", "cot"]


def test_the_database_is_refused_as_redirected_output(run):
    run("add cat --db words.db")
    before = Path("words.db").read_bytes()
    with open("words.db", "ab") as file:
        assert (
            subprocess.run([*LADDERDB, "export", "--db", "words.db"], stdout=file).returncode == 2
        )
    assert Path("words.db").read_bytes() == before


@unix_only
def test_output_named_as_standard_output_is_added_to_its_log(run):
    run("add cat --db words.db")
    Path("log").write_text("earlier\n")
    with open("log", "a") as log:
        subprocess.run([*LADDERDB, "export", "--db", "words.db", "-o", "/dev/fd/1"], stdout=log)
    assert Path("log").read_text().startswith("earlier\ncat\n")


@pytest.fixture
def guarded(postgres):
    """Give the guarded role a password, and spell its URL in each way that people do."""
    name = postgres.new_database()
    postgres.sql(f"CREATE ROLE {GUARDED} LOGIN SUPERUSER")

    def urls(password):
        postgres.sql(f"ALTER ROLE {GUARDED} PASSWORD $x${password}$x$")
        rest = f"/{name}?host={postgres.folder}"
        return [
            f"postgresql://{GUARDED}:{quote(password, safe='')}@{rest}",
            f"postgres://{GUARDED}:{password}@{rest}",
            f"postgresql+psycopg://{GUARDED}@{rest}&password={password}&application_name=a@b",
        ]

    yield urls
    postgres.sql(f"DROP DATABASE {name} WITH (FORCE)")
    postgres.sql(f"DROP ROLE {GUARDED}")


def test_any_password_opens_the_database_and_is_never_shown(run, guarded):
    for password in PASSWORDS:
        for url in guarded(password):
            with ladderdb.Database(url, create=True) as db:
                shown = [db, db.location, db.info(), db.dictionary(create=True)]
            shown.append(run("db info --db", url))
            assert shown[-1].code == 0
            assert MARK not in repr(shown)


def test_a_refused_password_is_not_shown(run, guarded):
    for url in guarded(PASSWORDS[3]):
        wrong = url.replace(MARK, f"{MARK}x")
        with pytest.raises(ladderdb.StorageError, match="authentication failed") as raised:
            ladderdb.Database(wrong)
        assert MARK not in "".join(traceback.format_exception(raised.value))


def test_the_alembic_command_takes_a_password_and_never_shows_it(guarded):
    url = guarded(PASSWORDS[3])[0]
    for given, works in ((url, True), (url.replace(MARK, f"{MARK}x"), False)):
        command = [sys.executable, "-m", "alembic", "-x", f"db={given}", "upgrade", "head"]
        done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
        assert (done.returncode == 0) == works
        assert MARK not in done.stdout + done.stderr


@pytest.mark.parametrize(
    "form",
    [
        "postgresql://me:{password}@/words?host={folder}",
        "postgresql://me@cloud:{password}@/words?host={folder}",
        "postgresql:///words?host={folder}&sslpassword={password}",
        "postgresql:///words?host={folder}&PASSWORD={password}",
        "postgresql:///words?host={folder}&password=a&{password}=b",
        "postgresql://me:{password}@[broken/words?host={folder}",
        "postgresql://me:{password}%ff%00@/words?host={folder}",
        "postgresql://me:{password}/words?host={folder}",
        "postgresql:/me:{password}@/words?host={folder}",
        "jdbc:postgresql:///words?host={folder}&password={password}",
        "host={folder} password={password}",
        "me:{password}@server/words",
        "mysql://me:{password}@server/words",
    ],
)
def test_a_bad_address_shows_no_password_and_creates_no_file(run, tmp_path, form):
    for password in (MARK, f"{MARK}%{MARK}"):
        address = form.format(password=password, folder=tmp_path)
        result = run("add cat --db", address)
        assert result.code in (2, 4)
        with pytest.raises(ladderdb.LadderDBError) as raised:
            ladderdb.Database(address, create=True)
        assert MARK not in result.err + str(raised.value)
    assert files() == []


@pytest.mark.parametrize("password", [*PASSWORDS, MARK * 20])
def test_a_url_in_the_wrong_place_shows_no_password(run, password):
    run("add cat --db words.db")
    for url in (
        f"postgresql://me:{password}@h/words",
        f"postgres://h/w?password={quote(password)}",
    ):
        for line in (
            *("", "list", "solve a b --max-steps", "list --db words.db --json"),
            *("load --db words.db", "drop --db words.db", "db restore --db words.db --yes"),
            *("lookup --db words.db --json", "solve --db words.db --json cat"),
        ):
            result = run(line, url)
            assert result.code in (2, 3)
            assert MARK not in result.out + result.err, line
        removed = run("remove --db words.db --json", url)
        assert "***" in removed.out
        assert MARK not in removed.out


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        (r"\\nas\backups\monday.db", "file:////nas/backups/monday.db"),
        (r"C:\Users\me\50% #1.db", "file:///C:/Users/me/50%25 %231.db"),
    ],
)
def test_a_windows_path_keeps_its_share_or_drive(path, uri):
    assert file_uri(path, "\\") == uri

import datetime
import sqlite3
from contextlib import closing

import pytest
from readers.support import rows_of

import fca
from fca.readers import default_name, without_secrets


@pytest.fixture
def database(tmp_path):
    path = tmp_path / "my shop #1.db"
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("CREATE TABLE sales (customer, product)")
        rows = [(7, "tea"), (7, "50%; :off"), (9, "tea"), (11, None)]
        connection.executemany("INSERT INTO sales VALUES (?, ?)", rows)
    return path


def test_a_query_with_its_url_from_the_environment(database, monkeypatch):
    monkeypatch.setenv("SHOP", f"sqlite:///{database}")
    context = fca.read_context("${SHOP}", query="-- all\nSELECT * FROM sales WHERE 'a; :b %s' NOT LIKE 'into';")
    assert rows_of(context) == {7: ["tea", "50%; :off"], 9: ["tea"], 11: []}
    assert context.source == "${SHOP}"
    assert fca.read_context("${SHOP}", query="SELECT * FROM sales WHERE 0", shape="pairs").shape == (0, 0)


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("DROP TABLE sales", "only reading"),
        ("SELECT 1; DELETE FROM sales", "only reading"),
        ("WITH a AS (SELECT 1) DELETE FROM sales", "only reading"),
        ("WITH a AS (SELECT 1) UPDATE sales AS s SET product = 1", "readonly database"),
        ("SELECT * FROM sails", "no such table: sails"),
        ("SELECT product, product FROM sales", "both named 'product'"),
        (None, "with query="),
    ],
)
def test_a_query_cannot_change_the_database(database, query, message):
    before = database.read_bytes()
    with pytest.raises(fca.InputError, match=message):
        fca.read_context(f"sqlite:///{database}", query=query)
    assert database.read_bytes() == before


def test_a_misspelt_database_is_not_created(tmp_path):
    with pytest.raises(fca.InputError, match="no such database file"):
        fca.read_context(f"sqlite:///{tmp_path}/shop.db", query="SELECT 1")
    assert not list(tmp_path.iterdir())


def test_a_locked_database_may_be_tried_again(database):
    with closing(sqlite3.connect(database)) as writer:
        writer.execute("BEGIN EXCLUSIVE")
        with pytest.raises(fca.ServerError, match="locked"):
            fca.read_context(f"sqlite:///{database}?timeout=0", query="SELECT * FROM sales")


@pytest.mark.parametrize(
    "url",
    [
        "nosuch://ann:hunter2@host/db",
        "nosuch://ann:hunter2@hunter2/x@host/db",
        "nosuch://ann@corp:hunter2@host/db",
        "nosuch://host/db?sslmode=require&password=hunter2",
        "nosuch:///?odbc_connect=UID%3Dann%3BPWD%3Dhunter2",
        "nosuch://ann:hunter2@host:port/${UNSET_NAME}",
        "neo4j://ann:hunter2@host",
        "nosuch://host/db?password=a&hunter2@hunter2",
        "jdbc:postgresql://host/db?user=ann&password=hunter2",
        "jdbc:postgresql://ann:hunter2@host/db",
        "jdbc:sqlserver://host;user=ann;password=hunter2.csv",
        "jdbc:oracle:thin:ann/hunter2@//host:1521/db",
        "Driver={ODBC Driver 18};Server=host;UID=ann;PWD={a;hunter2}",
        "host=db user=ann password = 'a hunter2'",
        "a:hunter2@db.example.com",
        "postgresql:/ann:hunter2@host/db",
        "postgresql//ann:hunter2@host/db",
        " postgresql://ann:hunter2@host/db",
    ],
)
def test_no_password_is_shown(url):
    with pytest.raises(fca.InputError) as refusal:
        fca.read_context(url, query="SELECT 1")
    assert "hunter2" not in f"{refusal.value} {without_secrets(url)}"
    with pytest.raises(fca.InputError, match="with dataset="):
        default_name(url)


def test_no_command_echoes_a_password(cli, tmp_path):
    source = "jdbc:postgresql://host/db?password=hunter2"
    (tmp_path / "a.toml").write_text(f"[datasets.a]\nsource = '{source}'\n")
    for arguments in (
        ["run", source],
        ["init", source, "--output", tmp_path / "b.toml"],
        ["findings", tmp_path / "a.toml"],
        ["findings", "example:penguins", source],
        ["findings", "example:penguins", f"--objects={source}"],
    ):
        outcome = cli(*arguments)
        assert (outcome.code, "hunter2" in outcome.err, "***" in outcome.err) == (2, False, True)


@pytest.mark.parametrize(
    ("url", "query", "message"),
    [
        ("mssql+pyodbc://", "SELECT 1 DROP TABLE sales", "can be held to reading, and not mssql"),
        ("mysql://", r"SELECT '\''; COMMIT; DROP TABLE sales -- '", "may not hold ';'"),
        ("mysql://", "SELECT 1 INTO OUTFILE 'a'", "may not hold 'OUTFILE'"),
        ("mysql://", "/*! DROP TABLE a */ SELECT 1", "only reading"),
        ("postgresql+psycopg2://", "SELECT $$'$$; COMMIT; DROP TABLE sales --'", "may not hold ';'"),
    ],
)
def test_what_the_database_would_not_guard_is_refused_before_connecting(url, query, message):
    with pytest.raises(fca.InputError, match=message):
        fca.read_context(url, query=query)


def test_a_dialect_is_left_to_its_database(database):
    query = "/* it's */ SELECT customer AS [into], product AS [it's; an item] FROM sales -- ; done"
    assert fca.read_context(f"sqlite:///{database}", query=query, shape="pairs").shape == (3, 2)


def test_what_holds_no_secret_is_left_alone():
    for source in ("postgresql://ann:${PASSWORD}@host:5432/db", "sqlite:///c:/a@b.db", "a:b@c.csv", "pass=yes"):
        assert without_secrets(source) == source


def test_a_cypher_query_returns_pairs(graph):
    pairs = "UNWIND [[7, 'tea'], [7, 'jam'], [9, null]] AS pair RETURN pair[0] AS a, pair[1] AS b"
    assert rows_of(fca.read_context("neo4j:", query=pairs)) == {7: ["tea", "jam"], 9: []}
    lists = fca.read_context("neo4j:", query="RETURN date('2024-01-31') AS day, ['tea', 'jam'] AS sold")
    assert rows_of(lists) == {datetime.date(2024, 1, 31): ["tea", "jam"]}
    typed = (
        "RETURN 1, [duration('P1D'), duration('P1M'), point({x: 0, y: 1})] AS v UNION RETURN 1, duration('P2D') AS v"
    )
    assert rows_of(fca.read_context("neo4j:", query=typed)) == {1: ["P1D", "P1M", "CartesianPoint(0.0, 1.0)", "P2D"]}
    for query, message in (
        ("CREATE (n) RETURN 1, 2", "only reading"),
        ("RETURN {a: 1}, 2", "whole nodes"),
        ("RETURN 1, date('+10000-01-01')", "a value that Python cannot"),
    ):
        with pytest.raises(fca.InputError, match=message):
            fca.read_context("neo4j:", query=query)

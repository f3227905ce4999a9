"""A file sent to /uploads becomes four resources, or leaves nothing."""

import contextlib
import gzip
import io
import json
import socket
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote, urlencode, urlsplit

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from bench.driver import Project, run, wait_for
from tests.support.people import audited
from tests.support.resources import Resource, refusal

SALES = b"sold_on,region,amount\n2025-01-05,East,1.10\n2025-02-05,West,2.20\n2025-02-06,East,3.30\n"
ROWS = [["2025-01-05", "East", "1.10"], ["2025-02-05", "West", "2.20"], ["2025-02-06", "East", "3.30"]]


def upload(user, file_name, content, **parameters):
    return user.post("/uploads?" + urlencode({"fileName": file_name, **parameters}), content)


def editor_of(site):
    site.start(accelerated=False)
    return site.holder_of(site.token("editor", user="eve"))


def traces(site):
    """What uploads have left on disk."""
    return sorted([*site.folder.glob("_uploads/[!.]*"), *site.state.glob("datasets/upload*")])


def parquet_of(columns, **options):
    pq.write_table(pa.table(columns), file := io.BytesIO(), **options)
    return file.getvalue()


def workbook_of(**sheets):
    book = openpyxl.Workbook(write_only=True)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


@contextlib.contextmanager
def begun(site, user, size, name="a.csv"):
    """Sends only a request's head. Yields the socket, and the first status that comes back."""
    address = urlsplit(site.server.url)
    with socket.create_connection((address.hostname, address.port)) as wire:
        head = f"POST /uploads?fileName={name} HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {user.token}\r\n"
        wire.sendall(f"{head}Content-Length: {size}\r\nExpect: 100-continue\r\n\r\n".encode())
        yield wire, int(wire.recv(4096).split()[1])


@pytest.fixture(scope="module")
def editor(shared_site):
    return editor_of(shared_site)


def test_a_new_folder_is_served_and_keeps_an_upload(tmp_path):
    project = Project(tmp_path / "new")
    with project.serve() as server:
        editor = server.client(project.token("editor", user="eve"))
        names = upload(editor, "sales.csv", SALES).ok().json()
        assert names == {"dataset": "upload_sales", "report": "sales", "model": "sales", "dashboard": "sales"}
        viewer = server.client(project.token("viewer"))
        assert [model["name"] for model in viewer.get("/models").json()["models"]] == ["sales"]
        assert viewer.page("sales")["rows"] == ROWS
        assert {"6.60", 3} <= {
            cell
            for tile in viewer.answer("/dashboards/sales", {})["tiles"]
            for row in tile["rows"]
            for cell in row
        }
        events = [e for e in audited(server.client(project.token())) if e["user"] == "eve"]
        assert sorted((e["action"], e["subject"]) for e in events) == [
            *(("publish", f"{kind} {names[kind]}") for kind in sorted(names)),
            ("upload", "dataset upload_sales"),
        ]
    [file] = project.folder.glob("_uploads/*/*")
    assert file.read_bytes() == SALES
    run("check", project.folder)
    file.write_bytes(SALES + b"2025-03-01,North,4.40\n")
    assert json.loads(run("report", project.folder, "sales", "--format", "json"))["totalRows"] == 4


@pytest.mark.parametrize(
    ("file_name", "content"),
    [
        ("tabs.TSV", b"k\tn\na\t1\nb\t5\n"),
        ("packed.csv.gz", gzip.compress(b"k,n\na,1\nb,5\n")),
        ("array.json", b'[{"k": "a", "n": 1}, {"k": "b", "n": 5}]'),
        ("lines.jsonl", b'{"k": "a", "n": 1}\n{"k": "b", "n": 5}\n'),
        ("columns.parquet", parquet_of({"k": ["a", "b"], "n": [1, 5]})),
        ("book.xlsx", workbook_of(one=[["k", "n"], ["a", 1], ["b", 5]])),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_format_is_read(editor, file_name, content):
    name = upload(editor, file_name, content).ok().json()["report"]
    assert (name, editor.page(name)["rows"]) == (file_name.split(".")[0], [["a", 1], ["b", 5]])


@pytest.mark.parametrize(
    ("file_name", "name"),
    [
        ("客户 2025.1.csv", "客户 2025.1"),
        ("../../reckoner.csv", "reckoner"),
        ("C:\\Users\\me\\win.csv", "win"),
        ("${HOME} [*] 'x\" <b>%41.csv", "${HOME} [*] 'x\" <b>%41"),
        ("_region=East.csv", "_region=East"),
        ("user.csv", "user"),
    ],
)
def test_a_files_name_is_only_text(shared_site, editor, file_name, name):
    assert upload(editor, file_name, SALES).ok().json()["dashboard"] == name
    assert editor.page(name)["rows"] == ROWS
    editor.answer(f"/dashboards/{quote(name)}", {})
    assert {path.name for path in shared_site.folder.iterdir()} == {".reckoner", "_uploads"}


def test_a_large_file_arrives_whole_in_chunks_and_the_connection_goes_on(editor):
    lines = [
        b"id,amount\n",
        *(b"".join(b"%d,0.01\n" % (n * 1000 + i) for i in range(1000)) for n in range(200)),
    ]
    headers = {"Authorization": f"Bearer {editor.token}"}
    editor.connection.request("POST", "/uploads?fileName=chunks.csv", iter(lines), headers)
    editor.receive().ok()
    assert editor.answer("/query", {"model": "chunks", "measures": ["sum_amount"]})["rows"] == [["2000.00"]]


DAMAGED = bytearray(parquet_of({"note": [f"text {n}" for n in range(5000)]}, use_dictionary=False))
DAMAGED[4:3000] = b"\xff" * 2996


@pytest.mark.parametrize(
    ("file_name", "content", "parameters", "cause"),
    [
        ("bad.csv", SALES + b"1,2,3,4\n", {}, "bad.csv, line 5: the row has 4 fields"),
        ("bad.csv", b"", {}, "bad.csv"),
        ("bad.json", b'[{"a": 1}, {"a"', {}, "bad.json"),
        ("bad.xlsx", SALES, {}, "bad.xlsx"),
        ("bad.parquet", parquet_of({"a": [1]})[:-20], {}, "cut short"),
        ("bad.parquet", bytes(DAMAGED), {}, "bad.parquet"),
        ("bad.xls", SALES, {}, "save it as one of them"),
        ("bad.csv", SALES, {"fields": '[{"name": "amont"}]'}, "amont"),
        ("bad.csv", SALES, {"fields": "["}, "`fields`"),
        ("bad.csv", SALES, {"headerRow": "first"}, "headerRow"),
        ("bad.csv", SALES, {"path": "elsewhere.csv"}, "path"),
        ("bad.csv", SALES, {"name": ".."}, "cannot be a name"),
        ("bad\n.csv", SALES, {}, "fileName"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_named_and_leaves_nothing(
    shared_site, editor, file_name, content, parameters, cause
):
    before = traces(shared_site), editor.get("/resources").json()
    message = refusal(upload(editor, file_name, content, **parameters), 400)
    assert cause in message
    assert "_uploads" not in message
    assert (traces(shared_site), editor.get("/resources").json()) == before


@pytest.mark.parametrize(
    ("file_name", "content", "setting", "choice", "rows"),
    [
        ("days.csv", b"day\n03/04/2024\n", "format", "%d/%m/%Y", [["2024-04-03"]]),
        ("marks.csv", b"k;n\na;1,234\n", "decimalMark", ",", [["a", "1.234"]]),
        ("totals.csv", b"k,n\na,1\nb,2\nTotal,3\n", "footerRows", "1", [["a", 1], ["b", 2]]),
        (
            "gaps.csv",
            b"k,n\nNA,1.5\nb,n/a\nc,#DIV/0!\n",
            "nullValues",
            '["#DIV/0!","n/a"]',
            [["NA", "1.5"], ["b", None], ["c", None]],
        ),
        ("words.csv", b"k,n\na,1\nb,-\n", "nullValues", "[]", [["a", "1"], ["b", "-"]]),
        ("gbk.csv", "姓名,n\n张三,1\n".encode("gbk"), "encoding", "gbk", [["张三", 1]]),
        (
            "two.xlsx",
            workbook_of(a=[["k", "n"], ["a", 1]], b=[["k", "n"], ["b", 2]]),
            "sheet",
            "b",
            [["b", 2]],
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_ambiguity_is_asked_and_answered(editor, file_name, content, setting, choice, rows):
    question = upload(editor, file_name, content).json()["error"]["question"]
    assert (question["setting"], choice in question["choices"]) == (setting, True)
    answer = {setting: choice}
    if question["column"]:
        answer = {"fields": json.dumps([{"column": question["column"], **answer}])}
    assert editor.page(upload(editor, file_name, content, **answer).ok().json()["report"])["rows"] == rows


def test_a_taken_name_is_never_overwritten_even_in_a_race(shared_site, editor):
    senders = [shared_site.holder_of(editor.token) for _ in range(3)]
    with ThreadPoolExecutor() as pool:
        answers = list(pool.map(lambda n: upload(senders[n], "race.csv", b"n\n%d\n" % n), range(3)))
    statuses = [answer.status for answer in answers]
    assert sorted(statuses) == [200, 409, 409]
    assert editor.page("race")["rows"] == [[statuses.index(200)]]
    error = editor.get("/uploads/check?fileName=RACE.csv").json()["error"]
    assert error["question"] == {"setting": "name", "column": None, "choices": ["RACE_2"]}
    assert editor.get("/uploads/check?fileName=RACE.csv&name=RACE_2").json()["report"] == "RACE_2"


def test_an_upload_cannot_become_what_something_else_reads(site):
    site.write("people.csv", "login,role\nann,viewer\n")
    site.define({"kind": "dataset", "name": "people", "path": "**/*.csv"})
    site.report("staff", "people", ["people.login"])
    editor = editor_of(site)
    admin = site.user("admin")
    assert upload(editor, "people.csv", b"login,role\neve,admin\n").ok().json()["dataset"] == "upload_people"
    assert json.loads(run("report", site.folder, "staff", "--format", "json"))["rows"] == [["ann"]]

    site.define({"kind": "report", "name": "faulty", "from": "upload_a", "access": {"rows": "false"}})
    site.define({"kind": "dashboard", "name": "orphan", "model": "b", "tiles": [{"chart": "table"}]})
    Resource(admin, "report", "planned").save({"from": "upload_c"})
    site.settings(directory={"dataset": "upload_d", "name": "login"}, misspelt=1)
    for name in ("a", "b", "c", "d", "faulty", "planned"):
        assert "is taken" in refusal(upload(editor, f"{name}.csv", SALES), 409)
    site.write("broken.yaml", "kind: [")
    assert "only admins may upload" in refusal(upload(editor, "e.csv", SALES), 503)


def test_refusals_come_before_the_body_and_a_broken_off_file_is_removed(site):
    site.settings(limits={"uploadBytes": "2 MB", "uploads": "3 MB"})
    editor = editor_of(site)
    upload(editor, "first.csv", b"n\n" + b"1\n" * 750_000).ok()
    kept = traces(site)
    for user, size, name, expected in [
        (editor, 2_000_001, "a.csv", 413),
        (editor, 1_600_000, "a.csv", 413),
        (editor, 10, "first.csv", 409),
        (site.user("viewer"), 10, "a.csv", 403),
    ]:
        with begun(site, user, size, name) as (_, status):
            assert status == expected
    editor.connection.request(
        "POST",
        "/uploads?fileName=a.csv",
        iter([b"1\n" * 1000] * 1001),
        {"Authorization": f"Bearer {editor.token}"},
    )
    assert "limits.uploadBytes" in refusal(editor.receive(), 413)
    wait_for(lambda: traces(site) == kept, "the refused file to give back its room")
    with begun(site, editor, 1_000_000) as (wire, status):
        assert status == 100
        wire.sendall(SALES)
    wait_for(lambda: traces(site) == kept, "the unfinished files to be removed")
    assert [report["name"] for report in editor.get("/reports").json()["reports"]] == ["first"]


def test_what_a_killed_server_left_is_swept_unless_it_was_published(site):
    editor = editor_of(site)
    upload(editor, "sales.csv", SALES).ok()
    [published] = site.folder.glob("_uploads/[!.]*")
    (published / ".pending").touch()
    with begun(site, editor, 1000):
        site.server.process.kill()
        site.server.process.wait()
    assert len(list(site.folder.glob("_uploads/[!.]*"))) == 2
    editor = editor_of(site)
    editor.get("/uploads/check?fileName=next.csv").ok()
    assert list(site.folder.glob("_uploads/*/*")) == [published / "data.csv"]
    assert editor.page("sales")["rows"] == ROWS


def test_the_guessed_pivot_has_totals_both_ways(editor):
    upload(editor, "grid.csv", b"side,tier,amount\n" + b"a,x,1.5\na,y,2.5\nb,x,4.0\n" * 2).ok()
    pivot = editor.answer("/dashboards/grid", {})["tiles"][-1]
    totals = {tuple(row) for each in pivot["totals"] for row in each["rows"]}
    assert totals >= {("a", None, "8.0"), (None, "x", "11.0"), (None, None, "16.0")}

"""Restricted users beside an admin: 2,000 people in 400 branches, who come through a gateway."""

import json
import os
import random
import secrets
import statistics
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from bench.bank import Bank, connect
from bench.driver import NO_CACHE, Client, Json, Project, criterion
from bench.figures import Table, at_most, duration, timed, times
from bench.query_shapes import TILES, QueryShape
from bench.shapes import SHAPES, Shape

USERS = 2000
ROUNDS = 41
MOST_SLOWDOWN = 1.5
HEAD_OFFICE = "head office"
LEVELS = ("branch", "region", HEAD_OFFICE)


@dataclass(frozen=True)
class Person:
    name: str
    level: str
    unit: str
    branches: list[str]


@dataclass(frozen=True)
class Gateway:
    client: Client
    secret: str

    def ask(self, name: str, path: str, request: Json) -> tuple[float, Json]:
        headers = {**NO_CACHE, "X-Gateway-Secret": self.secret, "X-Forwarded-User": name}
        seconds, response = timed(partial(self.client.post, path, request, headers))
        return seconds, response.ok().json()


#: Draws a request. It is given a way to ask for one, as the person who will send it.
Drawing = Callable[[Callable[[Json], Json]], Json]


def measure(bank: Bank) -> Table:
    table = Table(f"{USERS:,} restricted users against an admin, caches off", ["request", "admin", *LEVELS])
    project = bank.project(resources=("report", "activity", "overview"))
    secret = os.environ["BENCH_GATEWAY_SECRET"] = secrets.token_hex(20)
    people = _organise(bank, project)
    project.accelerate()
    draw = random.Random(bank.seed)
    cases: list[tuple[str, str, Drawing]] = [
        ("page: the first", "/reports/ledger", lambda _: {"criteria": []}),
        *((f"page: {shape.name}", "/reports/ledger", partial(_page, shape, draw)) for shape in SHAPES),
        *((f"tile: {shape.name}", shape.path, partial(_tile, shape, draw)) for shape in TILES[:-1]),
        ("the whole overview", "/dashboards/overview", lambda _: {"criteria": []}),
    ]
    with project.serve() as server:
        gateway = Gateway(server.client(), secret)
        for person in people:
            for path in ("/reports/ledger", "/models/activity/rows"):
                gateway.ask(person.name, path, {"maxItemCount": 1})

        def race_each_level(path: str, drawing: Drawing) -> list[tuple[float, float]]:
            samples = [draw.choices([p for p in people if p.level == level], k=ROUNDS) for level in LEVELS]
            return [_race(gateway, sample, path, drawing) for sample in samples]

        # Otherwise the figures would tell whose rollups the advisor happened to build first.
        for _, path, drawing in cases:
            race_each_level(path, drawing)
        project.accelerate()
        for name, path, drawing in cases:
            races = race_each_level(path, drawing)
            ratios = [theirs / admins for theirs, admins in races]
            admin = duration(statistics.median(admins for _, admins in races))
            table.add(name, admin, *map(times, ratios), goal=at_most(max(ratios), MOST_SLOWDOWN, times))
    return table


def _page(shape: Shape, draw: random.Random, ask: Callable[[Json], Json]) -> Json:
    return shape.request_by(draw, ask)


def _tile(shape: QueryShape, draw: random.Random, _ask: Callable[[Json], Json]) -> Json:
    return shape.case(draw)[0]


def _race(gateway: Gateway, people: list[Person], path: str, drawing: Drawing) -> tuple[float, float]:
    """The people's median time and the admin's, on the same requests, each going first in turn."""
    theirs: list[float] = []
    admins: list[float] = []
    for turn, person in enumerate(people):
        request = drawing(partial(_answer, gateway, person.name, path))
        for name, seconds in ((person.name, theirs), ("admin", admins))[:: 1 if turn % 2 else -1]:
            seconds.append(gateway.ask(name, path, request)[0])
    _check(gateway, people[-1], path, request)
    return statistics.median(theirs), statistics.median(admins)


def _answer(gateway: Gateway, name: str, path: str, request: Json) -> Json:
    return gateway.ask(name, path, request)[1]


def _check(gateway: Gateway, person: Person, path: str, request: Json) -> None:
    """Raises unless the person gets what the engine gives an admin who asks for their branches."""
    field = "branches.branch_name" if path.startswith("/reports") else "branch_name"
    criteria = [*request["criteria"], criterion(field, "in", *person.branches)]
    given = _answer(gateway, person.name, path, request)
    wanted = _answer(gateway, "admin", path, request | {"criteria": criteria, "accelerate": False})
    if given["meta"]["servedBy"] == "engine" or _figures(given) != _figures(wanted):
        raise RuntimeError(f"wrong answer to {request} for {person.name}:\n{given}\ninstead of\n{wanted}")


def _figures(answer: Json) -> object:
    text = json.dumps([[part.get("totalRows"), part["rows"]] for part in answer.get("tiles", [answer])])
    return json.loads(text, parse_float=lambda digits: f"{float(digits):.7g}")


def _organise(bank: Bank, project: Project) -> list[Person]:
    """Writes the units, the staff and the settings, and makes each policy one on units."""
    with connect(bank.folder / "scratch.duckdb") as database:
        files = f"{bank.lake}/branches/*.parquet"
        query = "select branch_id::varchar, branch_name, region from read_parquet(?) order by 1"
        branches = database.execute(query, [files]).fetchall()
    parents = {id_: region for id_, _, region in branches}
    regions = sorted(set(parents.values()))
    people = []
    for number in range(USERS):
        level = HEAD_OFFICE if number < 100 else "region" if number < 400 else "branch"
        units = {HEAD_OFFICE: [HEAD_OFFICE], "region": regions, "branch": list(parents)}[level]
        unit = units[number % len(units)]
        seen = [name for id_, name, region in branches if unit in (id_, region, HEAD_OFFICE)]
        people.append(Person(f"user-{number}", level, unit, seen))

    parents |= dict.fromkeys(regions, HEAD_OFFICE) | {HEAD_OFFICE: None}
    staff = [{"name": person.name, "role": "viewer", "unit": person.unit} for person in people]
    datasets = {
        "units": [{"id": id_, "parent": parent} for id_, parent in parents.items()],
        "staff": [*staff, {"name": "admin", "role": "admin", "unit": None}],
    }
    for file in project.folder.glob("*.yaml"):
        file.write_text(file.read_text().replace("region in user.regions", "branch_id in user.units"))
    for name, rows in datasets.items():
        (project.folder / f"{name}.json").write_text(json.dumps(rows))
        (project.folder / f"{name}.yaml").write_text(f"{{kind: dataset, name: {name}, path: {name}.json}}")
    with (project.folder / "reckoner.yaml").open("a") as settings:
        settings.write(
            "organisations: {dataset: units, id: id, parent: parent}\n"
            "directory: {dataset: staff, name: name, role: role, unit: unit}\n"
            'signIn: {gateway: {secret: "${BENCH_GATEWAY_SECRET}"}}\n'
        )
    return people

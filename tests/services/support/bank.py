"""The demo bank, moved to remote storage with its names and ids in a metadata store."""

import shutil

from bench.driver import ROOT, Project, Server
from tests.services.support.metadata import BANK_FUNCTIONS, metadata_resources, record_bank

REPORTS = ["1", "2", "3", "4", "5"]
#: What an existing front end sends.
BY_IDS = {
    "pageNumber": 1,
    "maxItemCount": 50,
    "criteria": [
        {"dataSetId": "dddd01", "fieldId": "1111", "operator": "between", "values": ["20250101", "20250630"]}
    ],
}
_REQUESTS = [BY_IDS, {"maxItemCount": 10_000}]


class Bank:
    """Generates the bank in a folder, and keeps the answers that its local files give."""

    def __init__(self, folder):
        self.folder = folder
        with Server("demo", "--rows", 10_000, "--dir", folder) as server:
            self.answers = answers_of(server.client(Project(folder).token()))
        assert all(answer["rows"] for answer in self.answers.values())

    def upload(self, store, folder):
        for file in (self.folder / "lake").rglob("*.parquet"):
            store.put(f"{folder}/{file.relative_to(self.folder)}", file.read_bytes())

    @staticmethod
    def serve(site, source, mysql, prefix):
        """An admin of a project that declares no dataset. Its files are under the URI `prefix`."""
        record_bank(mysql, prefix)
        site.define(source, *metadata_resources(mysql, storage=source["name"]))
        site.write("functions.yaml", BANK_FUNCTIONS)
        shutil.copy(ROOT / "examples/bank/reports.yaml", site.folder)
        return site.start()


def answers_of(admin, served_by=None):
    """Without `meta`, by report and request."""
    answers = {}
    for report in REPORTS:
        for index, request in enumerate(_REQUESTS):
            answer = admin.page(report, request | ({"accelerate": False} if served_by == "engine" else {}))
            assert served_by in (None, answer.pop("meta")["servedBy"])
            answers[report, index] = answer
    return answers

"""The tables in which a BI product records its generated folders and columns, for the demo bank."""

import re

from bench.driver import ROOT

_BANK = (ROOT / "examples/bank/datasets.yaml").read_text()
_TABLES = """
drop table if exists bi_dataset, bi_field;
create table bi_dataset (id varchar(32), name varchar(64), title varchar(128), folder varchar(512),
                         key_fields varchar(128));
create table bi_field (id integer, dataset_id varchar(32), code_name varchar(64), field_name varchar(64),
                       display_name varchar(128));
"""

#: What datasets.yaml holds beside the datasets, for a project whose datasets come from the store.
BANK_FUNCTIONS = "---\n".join(part for part in _BANK.split("---\n") if "kind: dataset" not in part)


def record_bank(database, prefix=""):
    """Creates bi_dataset and bi_field afresh. A dataset's folder is `prefix` and then `lake/t1` or such."""
    datasets, fields = [], []
    for document in _BANK.split("---\n"):
        keys = dict(re.findall(r"^(\w+): (.+)$", document, re.MULTILINE))
        if keys["kind"] == "dataset":
            folder = prefix + keys["path"]
            datasets.append((keys["id"], keys["name"], keys["label"], folder, keys["key"].strip("[]")))
            entries = re.findall(r"{column: (\w+), id: (\w+), name: (\w+), label: (.+)}", document)
            assert len(entries) == document.count("  - ")
            fields += [(id, keys["id"], column, name, label) for column, id, name, label in entries]
    database.execute(
        _TABLES + database.insert_sql("bi_dataset", datasets) + database.insert_sql("bi_field", fields)
    )


def metadata_resources(database, **keys):
    """The `source` and `metadata` resources on those tables, for `Site.define`. `keys` go to the latter."""
    metadata = {
        "kind": "metadata",
        "name": "bi",
        "source": "db",
        "refresh": "1 second",
        "datasets": 'select id, name, title as label, folder as path, key_fields as "key" from bi_dataset',
        "fields": "select id, dataset_id as dataSetId, code_name as codeName, field_name as fieldName,"
        " display_name as displayName from bi_field order by id",
    }
    return database.source(), metadata | keys

# The cluster that holds the Parquet files, and the database in which a BI product records them.
# docs/hadoop.md walks through this project.
kind: source
name: lake
type: hdfs
url:
  - ${NAME_NODE_1}
  - ${NAME_NODE_2}
nameservice: warehouse
principal: ${HDFS_PRINCIPAL}
keytab: ${HDFS_KEYTAB}
caFile: ${HDFS_CA_FILE}
---
kind: source
name: store
type: mysql
host: ${MYSQL_HOST}
port: ${MYSQL_PORT}
database: bi
user: reports
password: ${MYSQL_PASSWORD}
---
# Every row of bi_dataset becomes a dataset, so none is written out here.
kind: metadata
name: bi
source: store
storage: lake
refresh: 1 minute
datasets: >
  select id, name, title as label, folder as path, key_fields as `key`
  from bi_dataset
fields: >
  select id, dataset_id as dataSetId, code_name as codeName, field_name as fieldName,
         display_name as displayName
  from bi_field order by id

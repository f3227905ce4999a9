"""A minimal Parquet file in the LZ4 framing of Spark and Hive, which no Python library writes."""

import struct

import pyarrow as pa

_INT32, _REQUIRED, _PLAIN, _RLE, _DATA_PAGE, _HADOOP_LZ4 = 1, 0, 0, 3, 0, 5


class _Long(int):
    """Thrift's i64. A plain int is its i32."""


def _varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)


def _thrift(value):
    """A value's type code and bytes in Thrift's compact protocol. A dict is a struct, by field id."""
    if isinstance(value, int):
        return 6 if isinstance(value, _Long) else 5, _varint(value * 2)
    if isinstance(value, bytes):
        return 8, _varint(len(value)) + value
    if isinstance(value, list):
        codes, items = zip(*map(_thrift, value), strict=True)
        return 9, bytes([len(items) << 4 | codes[0]]) + b"".join(items)
    fields, last_id = b"", 0
    for field_id, (code, content) in zip(value, map(_thrift, value.values()), strict=True):
        fields += bytes([(field_id - last_id) << 4 | code]) + content
        last_id = field_id
    return 12, fields + b"\0"


def parquet_file(column, numbers):
    """The field ids are those of parquet.thrift."""
    plain = struct.pack(f"<{len(numbers)}i", *numbers)
    block = pa.compress(plain, "lz4_raw", asbytes=True)
    framed = struct.pack(">II", len(plain), len(block)) + block
    data_page = {1: len(numbers), 2: _PLAIN, 3: _RLE, 4: _RLE}
    header = _thrift({1: _DATA_PAGE, 2: len(plain), 3: len(framed), 5: data_page})[1]
    name, rows, offset = column.encode(), _Long(len(numbers)), _Long(4)
    raw_size, size = _Long(len(header + plain)), _Long(len(header + framed))
    chunk = {1: _INT32, 2: [_PLAIN], 3: [name], 4: _HADOOP_LZ4, 5: rows, 6: raw_size, 7: size, 9: offset}
    schema = [{4: b"schema", 5: 1}, {1: _INT32, 3: _REQUIRED, 4: name}]
    footer = _thrift({1: 1, 2: schema, 3: rows, 4: [{1: [{2: offset, 3: chunk}], 2: raw_size, 3: rows}]})[1]
    return b"PAR1" + header + framed + footer + struct.pack("<I", len(footer)) + b"PAR1"

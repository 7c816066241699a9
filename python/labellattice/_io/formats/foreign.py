"""Formats that we do not read, so that an error can say what a file is and how to bring it in."""

from __future__ import annotations

import re

from ..._support.errors import InputError
from ..source import Source


def _by_table(loader: str) -> str:
    return f"Load it with {loader} and give the table to read, or save it as CSV or Parquet."


def _by_matrix(loader: str) -> str:
    return f"Load it with {loader} and give the label matrix to Context, or save it as .npy."


_IF_TRUSTED = "If you trust it, load it yourself, and give a table to read or a matrix to Context."
_UNPACK = "Unpack it, and give the file or the folder."
_SIGNATURES = (
    (rb"MATLAB [57]", "a MATLAB file", _by_matrix("scipy.io.loadmat (h5py from version 7.3)")),
    (rb"\x89HDF", "an HDF5 file", _by_table("pandas.read_hdf or h5py")),
    (rb"\x80[\x02-\x05]", "a Python pickle, which could run code", _IF_TRUSTED),
    (rb"RD[XA][23]\n|X\n\0\0\0", "a data file of R", "In R, save the table with write.csv."),
    (rb"ARROW1|FEA1", "an Arrow or Feather file", _by_table("polars.read_ipc")),
    (rb"\xff{4}..\0\0", "an Arrow stream", _by_table("polars.read_ipc_stream")),
    (rb"Obj\x01", "an Avro file", _by_table("polars.read_avro")),
    (rb"SQLite format", "an SQLite database", _by_table("pandas.read_sql")),
    (rb"\$FL[23]@", "an SPSS file", _by_table("pandas.read_spss")),
    (rb"<stata_dta>", "a Stata file", _by_table("pandas.read_stata")),
    (rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*", "a SAS file", _by_table("pandas.read_sas")),
    (rb"\xd0\xcf\x11\xe0", "an old or encrypted workbook", "Save it as plain xlsx or CSV."),
    (rb"PK\x03\x04.{26}mimetype", "an OpenDocument file", "Save it as xlsx or CSV."),
    (rb"PK\x03\x04", "a zip archive inside another archive", _UNPACK),
    (rb".{257}ustar[\0 ]", "a tar archive", _UNPACK),
    (rb"7z\xbc\xaf|Rar!\x1a", "a 7z or RAR archive", _UNPACK),
    (rb"\x28\xb5\x2f\xfd", "compressed with Zstandard", "Decompress it first."),
    (rb"%PDF-[0-9]", "a PDF document", "Give the table as CSV or xlsx."),
    (rb"\x89PNG|\xff\xd8\xff", "an image", "Give the file that has its labels."),
    (rb"%%MatrixMarket", "a Matrix Market file", _by_matrix("scipy.io.mmread")),
)
_XML_ROOTS = {
    b"conceptualsystem": ("a ConExp file", "In ConExp, save the context as .cxt."),
    b"html": ("a web page", "Download the file itself; on GitHub, that is the Raw link."),
    b"annotation": ("a Pascal VOC annotation", "Export the data set as COCO or YOLO."),
    b"annotations": ("a CVAT export", "Export the data set as COCO or YOLO."),
    b"labels": ("a Mulan XML file, which holds only label names", "Give the ARFF file beside it."),
}
_XML_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*(<[?!][^>]*>\s*)*<([\w:]+)[\s>/]")
_HEAD_BYTES = 4096


def check_is_not_foreign(source: Source) -> None:
    head = source.data[:_HEAD_BYTES]
    for signature, what, remedy in _SIGNATURES:
        if re.match(signature, head, re.S):
            raise InputError(f"this is {what}. {remedy}")
    xml = _XML_START.match(head)
    if xml and (xml[1] or xml[2].lower() in _XML_ROOTS or source.name.suffix.lower() == ".xml"):
        what, remedy = _XML_ROOTS.get(xml[2].lower(), ("XML", _by_table("pandas.read_xml")))
        raise InputError(f"this is {what}. {remedy}")


def check_is_not_binary(source: Source) -> None:
    """Text has few control characters, and NUL only as every other byte, in UTF-16 or UTF-32."""
    head = source.data[:_HEAD_BYTES]
    if head.startswith((b"\xff\xfe", b"\xfe\xff")):
        return
    is_wide_text = re.match(rb"\0{0,3}([\t\r\n -~]\0{1,3}){4}", head) is not None
    n_controls = len(re.findall(rb"[\0-\x08\x0e-\x1a]", head))
    if not is_wide_text and n_controls > max(2, len(head) // 20):
        raise InputError(
            "this is a binary file of a kind that is not read. Save it as CSV or Parquet, or load "
            "it with its own library and give the table to read."
        )

"""Other tools find in our files what we put there."""

from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal

import numpy as np
import openpyxl
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from scipy import sparse
from sklearn.datasets import load_svmlight_file

import labellattice as ll
from tests.data import skip_for_lack
from tests.io.helpers import dense, rows_of, written

IDS = [[0, 2], [1], [], [0], [1, 2], [0, 2], [1], [0], [0, 1, 2], []]
WRITING_BACK = [["split"], ["split", "--folds", "2"], ["relabel"]]


def parts(cli, path, arguments):
    folder = path.parent / "out"
    folder.mkdir()
    output = folder / path.name if arguments == ["convert"] else folder
    assert cli(*arguments, path, "-o", output).status == 0
    found = sorted(folder.iterdir())
    assert found
    return found


@pytest.mark.slow
@pytest.mark.parametrize("arguments", [*WRITING_BACK, ["convert"]], ids=" ".join)
def test_hugging_face_keeps_its_class_names(arguments, cli, tmp_path):
    try:
        import datasets
    except ImportError:
        skip_for_lack("Hugging Face's datasets is missing; `make test-all` installs it")

    features = datasets.Features(
        text=datasets.Value("string"),
        labels=datasets.List(datasets.ClassLabel(names=["sun", "sea", "fog", "hail"])),
        embedding=datasets.Array2D((1, 2), "float32"),
        source={"url": datasets.Value("string"), "kind": datasets.ClassLabel(names=["a", "b"])},
    )
    rows = [
        {"text": f"t{at}", "labels": ids, "embedding": [[at, 2]], "source": {"url": "", "kind": 1}}
        for at, ids in enumerate(IDS)
    ]
    datasets.Dataset.from_list(rows, features).to_parquet(tmp_path / "in.parquet")
    loaded = []
    for path in parts(cli, tmp_path / "in.parquet", arguments):
        part = datasets.Dataset.from_parquet(str(path), cache_dir=str(tmp_path / "cache"))
        assert {name: part.features[name] for name in features} == features
        loaded += part.select_columns(list(features)).to_list()
    if arguments[0] != "relabel":
        assert sorted(loaded, key=lambda row: row["text"]) == rows


@pytest.mark.parametrize("arguments", WRITING_BACK, ids=" ".join)
def test_parts_keep_the_arrow_schema(arguments, cli, tmp_path):
    constants = [
        (pa.field("text", pa.string(), nullable=False, metadata={"about": "the text"}), "a"),
        (pa.field("large", pa.large_string()), "a"),
        (pa.field("kind", pa.dictionary(pa.int8(), pa.string())), "a"),
        (pa.field("hash", pa.binary(2)), b"ab"),
        (pa.field("price", pa.decimal128(5, 2)), Decimal("2.50")),
        (pa.field("clock", pa.time32("ms")), time(1, 2)),
        (pa.field("seen", pa.timestamp("ms", "Europe/Madrid")), datetime(2020, 1, 1, tzinfo=UTC)),
        (pa.field("took", pa.duration("s")), timedelta(seconds=3)),
        (pa.field("pair", pa.list_(pa.float32(), 2)), [0.5, 2]),
        (pa.field("image", pa.struct({"bytes": pa.binary(), "path": pa.string()})), {"path": "a"}),
        (pa.field("counts", pa.map_(pa.string(), pa.int32())), [("a", 1)]),
        (pa.field("nothing", pa.null()), None),
    ]
    fields = [pa.field("labels", pa.list_(pa.int32())), *(field for field, _ in constants)]
    columns = [IDS, *([value] * len(IDS) for _, value in constants)]
    path = tmp_path / "in.parquet"
    pq.write_table(pa.table(columns, schema=pa.schema(fields, {"licence": "CC0"})), path)
    whole = pq.read_table(path)
    for part in map(pq.read_table, parts(cli, path, arguments)):
        part = part.select(whole.column_names)
        assert part.schema.equals(whole.schema, check_metadata=True)
        assert (
            part.drop_columns("labels").to_pylist()[0]
            == whole.drop_columns("labels").to_pylist()[0]
        )


def test_stacked_parquet_files_keep_the_wider_type(cli, tmp_path):
    for name, depth in (("a", 2), ("b", 2.5)):
        table = pa.table({"labels": IDS, "depth": [depth] * len(IDS)})
        pq.write_table(table, tmp_path / f"{name}.parquet")
    found = parts(cli, tmp_path / "b.parquet", ["split", tmp_path / "a.parquet"])
    assert [pq.read_schema(path).types for path in found] == [table.schema.types] * 2


def test_parquet_keeps_the_types_that_only_polars_has(cli, tmp_path):
    frame = pl.DataFrame({"labels": IDS}).with_columns(key=pl.lit(2**100, pl.Int128))
    frame.write_parquet(tmp_path / "in.parquet")
    for path in parts(cli, tmp_path / "in.parquet", ["split"]):
        assert pl.read_parquet(path).select("key").unique().equals(frame.select("key").unique())


def test_listed_concepts_keep_their_enum(cli, file, tmp_path):
    path = file("a.csv", "sun,sea,fog\n1,0,0\n1,1,0\n")
    assert cli("concepts", path, "-o", tmp_path / "c.parquet").status == 0
    listed = pl.concat(ll.iter_concepts(ll.read(path)))
    stored = pl.read_parquet(tmp_path / "c.parquet")
    assert (stored.schema, sorted(stored.rows())) == (listed.schema, sorted(listed.rows()))


@pytest.mark.parametrize("X", [None, [[0, 0], [0, 2.5], [0, 0], [0, 0]], np.zeros((4, 2))])
def test_scikit_learn_finds_the_empty_rows(X, tmp_path):
    data = ll.Dataset(np.array([[0, 0], [1, 1], [0, 0], [0, 0]]), X=X)
    written(data, tmp_path / "a.svm")
    features, ids = load_svmlight_file(tmp_path / "a.svm", multilabel=True)
    assert ids == [(), (0, 1), (), ()]
    assert np.array_equal(features.toarray(), np.zeros((4, 1)) if X is None else X)
    if X is not None:
        written(data, tmp_path / "a.txt")
        # An offset makes scikit-learn skip the header.
        assert (
            load_svmlight_file(tmp_path / "a.txt", multilabel=True, offset=1, n_features=2)[1]
            == ids
        )


def test_sparse_arff_spells_out_an_empty_string(read, cli, tmp_path):
    header = "@relation 'a: -C 1'\n\n@attribute sea {0,1}\n@attribute note STRING\n\n@data\n"
    data = read("in.arff", header + "{0 1,1 calm}\n{1 ''}\n{1 ?}\n{0 1}\n")
    ll.write(data, tmp_path / "out.arff")
    assert cli("relabel", tmp_path / "in.arff", "-o", tmp_path / "like.arff").status == 0
    for name in ("out.arff", "like.arff"):
        rows = (tmp_path / name).read_text().partition("@data\n")[2]
        assert rows == "{0 1,1 calm}\n{1 ''}\n{1 ?}\n{0 1,1 ''}\n"


@pytest.mark.parametrize(
    ("n_labels", "n_features", "is_sparse"), [(3000, 1, True), (20, 1, False), (300, 300, False)]
)
def test_arff_is_sparse_where_most_cells_are_absent_labels(
    n_labels, n_features, is_sparse, tmp_path
):
    X = np.random.default_rng(0).random((50, n_features))
    data = ll.Dataset(sparse.eye_array(50, n_labels, dtype=int), X=X)
    assert written(data, tmp_path / "a.arff") == ""
    assert ("@data\n{" in (tmp_path / "a.arff").read_text()) == is_sparse
    back = ll.read(tmp_path / "a.arff")
    assert rows_of(back) == rows_of(data)
    assert np.array_equal(dense(back.X), X)


@pytest.mark.parametrize(
    ("values", "is_text"),
    [
        (pl.Series([datetime(2020, 6, 1, 12), None]).dt.replace_time_zone("Asia/Tokyo"), True),
        (pl.Series([datetime(1850, 6, 1, 12), datetime(2020, 6, 1)]), True),
        (pl.Series([date(1899, 12, 31), date(1900, 2, 28)]), True),
        (pl.Series([datetime(2020, 6, 1, 0, 0, 0, 123456), None]), True),
        (pl.Series([datetime(1900, 3, 1), datetime(9999, 12, 31, 1, 2, 3)]), False),
        (pl.Series([datetime(2020, 6, 1, 0, 0, 0, 123000), None]), False),
    ],
    ids=lambda value: str(value[0]) if isinstance(value, pl.Series) else "",
)
def test_a_sheet_holds_each_time_exactly(values, is_text, tmp_path):
    pl.DataFrame({"seen": values, "tags": [["a"], ["b"]]}).write_parquet(tmp_path / "in.parquet")
    assert written(ll.read(tmp_path / "in.parquet"), tmp_path / "a.xlsx") == ""
    cells = [cell.value for cell in openpyxl.load_workbook(tmp_path / "a.xlsx").active["A"][1:]]
    if is_text:
        cells = [cell and type(values[0]).fromisoformat(cell) for cell in cells]
    assert cells == values.to_list()


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_a_time_of_day_keeps_its_parts_of_a_second(suffix, tmp_path):
    times, path = [time(1, 2, 3, 456), time(23, 59)], tmp_path / f"a.{suffix}"
    pl.DataFrame({"seen": times, "tags": [["a"], ["b"]]}).write_parquet(tmp_path / "in.parquet")
    assert written(ll.read(tmp_path / "in.parquet"), path) == ""
    if suffix == "csv":
        cells = pl.read_csv(path)["seen"]
    else:
        cells = [cell.value for cell in openpyxl.load_workbook(path).active["A"][1:]]
    assert list(map(time.fromisoformat, cells)) == times


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_a_row_with_nothing_in_it_is_kept(suffix, tmp_path):
    data = ll.Dataset([{"sea", "sun"}, set()], X=[[2.5], [np.nan]])
    assert written(data, tmp_path / f"a.{suffix}", form="tags") == ""
    assert rows_of(ll.read(tmp_path / f"a.{suffix}")) == rows_of(data)

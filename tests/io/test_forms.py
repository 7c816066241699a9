"""Each form of a table, in the ways that tools write it, and the three rules that hold for all."""

import json
import re
import warnings

import numpy as np
import pandas as pd
import pytest

import labellattice as ll
from tests.io.helpers import rows_of

ROWS = [["sea"], ["sea", "sun"], ["fog", "sea", "sun"], ["sun"]]
TAGS = "1,sea\n2,sun|sea\n3,sea|fog|sun\n4,sun\n"


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def task(*values, **fields):
    result = [{"from_name": "what", "value": value} for value in values]
    counts = {"total_annotations": 1, "cancelled_annotations": 0}
    return {"data": {"text": "a"}, **counts, "annotations": [{"id": 1, "result": result, **fields}]}


NEED_NO_OPTIONS = {
    "ragged baskets.csv": "sea\nsun,sea\nsea,fog,sun\nsun\n",
    "padded baskets.csv": "sea,,\nsun,sea,\nsea,fog,sun\nsun,,\n",
    "baskets with semicolons.txt": "sea\nsun; sea\nsea; fog; sun\nsun\n",
    "baskets with tabs.tsv": "sea\nsun\tsea\nsea\tfog\tsun\nsun\n",
    "baskets with ids.csv": "T1,sea\nT2,sun,sea\nT3,sea,fog,sun\nT10,sun\n",
    "baskets below a name.csv": "items\nsea\nsun,sea\nsea,fog,sun\nsun\n",
    "baskets from pandas.csv": ",0,1,2\n0,sea,,\n1,sun,sea,\n2,sea,fog,sun\n3,sun,,\n",
    "short slots.csv": "Item 1,Item 2,Item 3\nsea\nsun,sea\nsea,fog,sun\nsun\n",
    "slots.csv": "t,genre1,genre2,genre3\na,sea,,\nb,sun,sea,\nc,sea,fog,sun\nd,sun,,\n",
    "slots from R.csv": "tag_1,tag_2,tag_3\nsea,NA,NA\nsun,sea,NA\nsea,fog,sun\nsun,NA,NA\n",
    "tags that run on.csv": "id,tags\n1,sea\n2,sun,sea\n3,sea,fog,sun\n4,sun\n",
    "text, then tags.csv": "text,labels\nA b,sea\nC d,sun,sea\nE f,sea,fog,sun\nG h,sun\n",
    "padded tags that run on.csv": "id,tags,,\n1,sea,,\n2,sun,sea,\n3,sea,fog,sun\n4,sun,,\n",
    "signs.csv": "fog,sea,sun\n-1,+1,-1\n-1.0,1,1\n1,1,1\n-1,-1,1\n",
    "checked.csv": "fog,sea,sun\nUnchecked,Checked,Unchecked\nUnchecked,Checked,Checked\n"
    "Checked,Checked,Checked\nUnchecked,Unchecked,Checked\n",
    "survey.csv": "n,ok,fog,sea,sun\n5,Yes,,Sea,\n6,No,,Sea,Sun\n7,No,Fog,Sea,Sun\n8,No,,,Sun\n",
    "untidy survey.csv": "fog,sea,sun\n,Sea,\n, Sea,Sun\nFog,sea,Sun\n,,Sun\n",
    "a remark.csv": "fog,sea,sun,n\n0,1,0,checked\n0,1,1,\n1,1,1,checked\n0,0,1,checked\n",
    "no corner.csv": "fog,sea,sun,\na,0,1,0,\nb,0,1,1,\nc,1,1,1,\nd,0,0,1,\n",
    "line breaks.csv": 'id,tags\n1,sea\n2,"sun\nsea"\n3,"sea\r\nfog\r\nsun"\n4,sun\n',
    "hashes.csv": "id,label\n" + TAGS.replace("|", "#"),
    "bare list with semicolons.csv": "id,x\n1,[sea]\n2,[sun; sea]\n3,[sea; fog; sun]\n4,[sun]\n",
    "comments.csv": "# Coast, 2024\n# id,tags\n" + TAGS,
    "comments above a header.csv": "# made, today\n#\nid,tags\n" + TAGS,
    "colons.dat": '1::"A", a::sea\n2::B: b::sun|sea\n3::C::sea|fog|sun\n4::D::sun\n',
    "aligned.txt": "4\nfog sea sun \na.jpg -1  1 -1\nb.jpg -1  1  1\n"
    "c.jpg  1  1  1\nd.jpg -1 -1  1\n",
    "fastText.train": "__label__sea a\nb __label__sun __label__sea\n\n"
    "__label__sea c __label__fog\t__label__sun\n__label__sun\n",
    "SPMF.txt": "# made\n@ITEM=7=sun\n@ITEM=1=fog\n@ITEM=3=sea\n3\n% note\n7 3\n1 3 7\n7\n",
    "objects.jsonl": lines(*({"genres": [{"id": 1, "name": t} for t in row]} for row in ROWS)),
    "Python objects.csv": pd.DataFrame(
        {"tags": [[{"name": t} for t in row] for row in ROWS]}
    ).to_csv(),
    "mapping.jsonl": lines(*({"labels": dict.fromkeys(row, 0.9)} for row in ROWS)),
    "full mapping.jsonl": lines(*({"cats": {t: t in row for t in ROWS[2]}} for row in ROWS)),
    "spans.jsonl": lines(*({"label": [[0, 4, tag] for tag in row]} for row in ROWS)),
    "wrapped.json": json.dumps({"v": [1], "data": [{"tags": row} for row in ROWS]}, indent=1),
    "by name.json": json.dumps(dict(zip("abcd", ROWS, strict=True)), indent=1),
    "records by name.json": json.dumps({f"r{at}": {"tags": row} for at, row in enumerate(ROWS)}),
    "pandas columns.json": pd.DataFrame({"t": list("abcd"), "x": ROWS}).to_json(),
    "pandas split.json": pd.DataFrame({"t": list("abcd"), "x": ROWS}).to_json(orient="split"),
    "from jq.json": "\n".join(json.dumps({"tags": row}, indent=2) for row in ROWS),
    "choices.json": json.dumps([{"x": {"choices": row} if row[1:] else row[0]} for row in ROWS]),
    "Label Studio.json": json.dumps(
        [
            task({"choices": ["sea"]}),
            task({"choices": ["sun"]}, {"start": 0, "labels": ["sea"]}),
            task({"x": 0.5, "rectanglelabels": ROWS[2]}, {"text": ["no label"]}),
            task()
            | {
                "annotations": task({"choices": ["sun"]})["annotations"] + [{"was_cancelled": True}]
            },
        ]
    ),
}


@pytest.mark.parametrize("name", NEED_NO_OPTIONS)
def test_it_needs_no_options(name, read):
    assert rows_of(read(name, NEED_NO_OPTIONS[name])) == ROWS


@pytest.mark.parametrize(
    ("content", "names"),
    [
        ("tags\nC##Java\nC#\nJava#Go\nGo\n", ("C#", "Go", "Java")),
        ("tags\nC#\nF#\nC#\n", ("C#", "F#")),
        ("tags\nnews/sport\nnews/arts\nnews\n", ("news", "news/arts", "news/sport")),
        ("tags\n:(|sad\nglad|:)\n", (":(", ":)", "glad", "sad")),
        ('tags\n"a (b; c);d"\nd\n', ("a (b; c)", "d")),
        ("n,tags\n1,NA\nNA,NA|a\n", ("NA", "a")),
        ("n,tags\n1,NA\n2,a|b\n", ("NA", "a", "b")),
        ("n,tags\n\\N,\\N\n2,a|b\n", ("a", "b")),
        ('tags\n"#sea,#sun"\n#sea\n"#sun,#fog"\n', ("#fog", "#sea", "#sun")),
        ("#sea,#sun\n1,0\n0,1\n", ("#sea", "#sun")),
        ("id,tags\n1,std::map|io\n2,std::set\n", ("io", "std::map", "std::set")),
    ],
)
def test_names_stay_whole(content, names, read):
    assert read("a.csv", content).label_names == names


UNKNOWN = "sea,sun\n1,\n0,NA\n-1,1\n?,0\n"


@pytest.mark.parametrize(
    ("options", "rows"),
    [
        ({"missing": "absent"}, [["sea"], [], ["sun"], []]),
        ({"missing": "present"}, [["sea", "sun"], ["sun"], ["sea", "sun"], ["sea"]]),
        ({"missing": "label"}, [["sea", "sun?"], ["sun?"], ["sea?", "sun"], ["sea?"]]),
        ({"missing": "absent", "uncertain": "present"}, [["sea"], [], ["sea", "sun"], []]),
    ],
    ids=str,
)
@pytest.mark.parametrize("suffix", ["csv", "arff", "npy"])
def test_the_caller_says_what_unknown_cells_mean(suffix, options, rows, read, tmp_path):
    if suffix == "npy":
        np.save(tmp_path / "a.npy", [[1, np.nan], [0, np.nan], [-1, 1], [np.nan, 0]])
        data = ll.read(tmp_path / "a.npy", label_names=["sea", "sun"], **options)
    else:
        header = "@relation 'a: -C 2'\n@attribute sea real\n@attribute sun {1,0}\n@data\n"
        content = UNKNOWN if suffix == "csv" else header + "1,?\n0,?\n-1,1\n?,0\n"
        data = read(f"a.{suffix}", content, **options)
    assert list(map(sorted, rows_of(data))) == rows


def test_counts_follow_their_rows_and_labels(read):
    data = read("a.csv", "orderId,tea,jam,rye\n7,2,0,1\n8,0,3,4\n", form="counts")
    assert data.counts.toarray().tolist() == [[2, 0, 1], [0, 3, 4]]
    assert data.take([1]).select(["rye", "jam"]).counts.toarray().tolist() == [[4, 3]]
    assert data.rename({"rye": "tea"}).counts.toarray().tolist() == [[3, 0], [4, 3]]


def test_categories_equal_the_dummies_of_pandas(read):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"c": random.choice([*"pqr", None], 50), "n": random.integers(8, 12, 50)})
    dummies = pd.get_dummies(frame, columns=["c", "n"], prefix_sep="=")
    for source in (
        read("a.csv", frame.to_csv(), form="categories"),
        ll.read(frame, form="categories"),
    ):
        assert source.context == ll.Context(dummies)
    with pytest.raises(ll.InputError, match=r'"key" nearly every value differs.*"c", "n"'):
        ll.read(frame.assign(key=range(50)), form="categories")


def test_two_spellings_of_an_accent_are_one_category(read):
    data = read("a.csv", "c\né\ne\u0301\né\nb\nb\n", form="categories")
    assert (data.label_names, data.label_counts.tolist()) == (("c=b", "c=é"), [2, 3])


def test_a_key_of_several_columns(read):
    content = "who,film,tag\n1,10,slow\n1,20,loud\n1,10,warm\n2,10,slow\n"
    data = read("a.csv", content, id_column=["who", "film"])
    assert data.row_names == ("1/10", "1/20", "2/10")
    assert rows_of(data) == [["slow", "warm"], ["loud"], ["slow"]]
    assert (data.X, data.column("film").to_list()) == (None, ["10", "20", "10"])


def test_label_names(read, file):
    names = file("names.txt", "sun\r\nhail\r\nsea\r\n\r\n")
    for content in ("id,tags\n1,sea\n2,sun|sea\n", "id,tags\n1,2\n2,0 2\n"):
        data = read("a.csv", content, label_names=names)
        assert (data.label_names, data.Y.tolist()) == (
            ("sun", "hail", "sea"),
            [[0, 0, 1], [1, 0, 1]],
        )
    assert rows_of(read("a.dat", "2\n0 2\n", label_names=names)) == [["sea"], ["sun", "sea"]]
    with pytest.raises(ll.InputError, match=r"label 3, but .* has 3 names, and ids count from 0"):
        read("a.dat", "1 3\n", label_names=names)
    with pytest.raises(ll.InputError, match=r'"see" is not in label_names.*nearest.*"sea"'):
        read("a.csv", "tags\nsee|sun\n", label_names=names)


@pytest.mark.parametrize(
    ("content", "options", "rows"),
    [
        ("tea,jam\nrye,oats\n", {"form": "baskets"}, [["jam", "tea"], ["oats", "rye"]]),
        ("a,b\ntea,jam,rye\n", {"form": "baskets", "header": True}, [["jam", "rye", "tea"]]),
        ("tea jam\ntea\n", {"form": "baskets", "delimiter": "space"}, [["jam", "tea"], ["tea"]]),
        ("t,x\na b,tea,jam\nc d,rye\n", {"form": "slots"}, [["jam", "tea"], ["rye"]]),
        ("id,label\n1,sea\n1,sun\n", {"form": "tags"}, [["sea"], ["sun"]]),
        ("tags,sea,sun\na|b,1,0\n", {"form": "indicators"}, [["sea"]]),
        ('id<>tags\n1<>"a<>b|c"\n', {"delimiter": "<>"}, [["a<>b", "c"]]),
        ("w,tags\nrun,a\ncat,b\n\nlabel,c\n", {"header": True}, [["a"], ["b"], ["c"]]),
        ("w,kind\nr,a\n\nlabel,c\n", {"header": True, "label_columns": -1}, [["a"], ["c"]]),
        ("id,n1,n2\n1,3,5\n2,5,\n", {"form": "slots"}, [["3", "5"], ["5"]]),
        ("p,w,q\n1,2.5,a\n1,3.5,b\n", {"form": "long", "id_column": "p"}, [["a", "b"]]),
        ("Q:,a\nr,1\n\ns,0\n", {"header": True}, [["a"], []]),
        ("a,b\n1,\n,1\n", {"missing": "present"}, [["a", "b"], ["a", "b"]]),
        ("id,tags\n1,NA\n2,a|b\n", {"missing": "absent"}, [[], ["a", "b"]]),
    ],
    ids=str,
)
def test_an_option_is_obeyed(content, options, rows, read):
    assert rows_of(read("a.txt", content, **options)) == rows


DOUBTFUL = {
    "a,b,c,d\n1,0,-1,1\n0,1,0,0\n1,1,1,1\n": '"c" look like labels',
    "a,b,c\n1,0,NA\n0,1,NA\n1,1,1\n": '"c" look like labels',
    "a,b,c\n1,0,0\n0,1,5\n1,1,0\n0,0,2\n": '"c" could be labels too',
    "a,b,c\n" + "1,-1,1\n-1,1,-1\n" * 5 + "1,1,11\n": '"c" is not a label only because',
    "__label__a,__label__b c\n__label__a d\n": "stands inside a word",
    "__label__1,good food\n__label__2,slow service\n": "part of its name",
    'category_id,box\n1,"[1, 2, 2, 4]"\n2,"[5, 2, 9, 9]"\n': "as coordinates do",
    "n,kind1,kind2,rare\na,fire,air,0\nb,air,,1\nc,air,fire,1\n": "only one label",
    "Q1 a,Q1 b,Q1 c\nrye,,oat\n,jam,oats\nrye,,\n": '"Q1 c" look like the survey columns',
    ",tag\n0,a\n0,b\n1,a\n": "each line is read as a row",
    "a,b,c\n1,0.5,0\n0,0,1\n1,0.25,1\n": '"b" could be labels too',
    "id,tags\n1,a~b\n2,a\n3,b~c\n4,b\n": "are labels of their own",
    "id,tags\n1,a+b\n2,b+a\n3,c\n": "the same parts in another order",
    'id,tags\n1,"herbs (mint, sage"\n2,"kale, sage"\n': "unbalanced brackets",
    "n,imageId,label\n1,7,a\n2,7,b\n3,8,a\n4,8,c\n": 'values repeat in "imageId"',
    "t,label,right\na,sea,1\nb,sun,0\n": 'whatever column "right" says',
    "id,labels\n1,\"{'a': 1, 'b': 0}\"\n2,{'a': 1}\n": "every key, whatever its value",
    "id,labels\n1,\"{'a': 0.9, 'b': 0.1}\"\n": "a key whose value is not 0",
}
REFUSED = {
    UNKNOWN: "unknown is not absent",
    "a,b\n1,0\n-1,1\n0,-1\n": "uncertain is not absent",
    "a,b,c\n1,-1,0\n-1,1,1\n": "uncertain is not absent",
    "genres,a,b\nx|y,1,\nx,0,1\ny,1,0\n": "the labels could be",
    "genres,moods,topics\na|b,c|d,e|f\n": '"genres" or .* "moods" or .* "topics"',
    "id,tags\n1,sea/sun\n2,sea\n3,fog/sun\n": "slashes",
    "id,tags\n1,sea & sun\n2,sea\n3,sun & fog\n": '" & " to split',
    "id,tags\n1,c# java\n2,java c#\n3,java\n": "spaces",
    "t,label\nx,1\ny,NA\nz,0\n": 'holds "NA"',
    "id,label1,label2\n1,3,5\n2,5,\n": "a tag's id",
    "a,b\nt,?\n?,t\n": "unknown is not absent",
    "tea jam\nrye\njam tea oats\n": "baskets",
    "milk,rye\nmilk,jam\nrye,jam\n": "baskets",
    "who,day,bought\n1,5,tea\n1,5,jam\n2,5,tea\n2,6,tea\n": '"bought" and .* "who", "day"',
    "sex,ok,codes\n1,0,{'a': 1}\n0,1,{'b': 5}\n": 'objects in "codes" or the 0/1',
    "userId,filmId,tag\n1,7,a\n1,8,b\n2,7,a\n": '"userId".*"filmId".*together',
    "colour,size\nred,big\nred,small\nblue,big\n": "categories",
    "tea,jam\n0,2\n3,0\n4,5\n": "counts",
    "a,b\ntea,jam\nrye\njam,rye,oats\n": "baskets",
    "text,tags\nHi there,sea,sun\nOh no,fog\nAh so,rain\n": "slots",
}


def advice_in(message):
    """Each alternative that a message offers, as options."""
    for alternative in re.split("; or ", re.split(r"[Gg]ive ", message)[-1]):
        options = {}
        for name, value in re.findall(
            r'(\w+) \(--[-\w]+\) (-?\d+|"[^"]*"(?:, "[^"]*")*)', alternative
        ):
            value = json.loads(f"[{value}]")
            options[name] = value if len(value) > 1 else value[0]
        if options:
            yield options


def check_advice(message, path):
    for options in advice_in(message):
        with warnings.catch_warnings(action="ignore", category=ll.LabelLatticeWarning):
            assert ll.read(path, **options).n_labels, options


@pytest.mark.parametrize("content", DOUBTFUL, ids=DOUBTFUL.values())
def test_a_doubtful_result_is_not_silent(content, file):
    with pytest.warns(ll.LabelLatticeWarning, match=DOUBTFUL[content]) as caught:
        ll.read(path := file("a.txt" if "__label__" in content else "a.csv", content))
    check_advice(str(caught[0].message), path)


@pytest.mark.parametrize("content", REFUSED, ids=REFUSED.values())
def test_a_refusal_offers_options_that_work(content, file):
    with pytest.raises(ll.InputError, match=REFUSED[content]) as raised:
        ll.read(path := file("a.csv", content))
    assert list(advice_in(str(raised.value)))
    check_advice(str(raised.value), path)


def test_a_survey_keeps_a_row_with_nothing_ticked(read):
    assert rows_of(read("a.csv", "sea,sun\nsea,\n,\nsea,sun\n")) == [["sea"], [], ["sea", "sun"]]


def test_a_name_may_start_with_a_hash(read):
    assert read("a.csv", "# of days,sea\n5,1\n7,0\n").feature_names == ("# of days",)


def test_names_in_objects_keep_every_character(read, tmp_path):
    name = 'a\\b "c"\né\0/\u2028😀'
    data = read("a.jsonl", lines({"tags": [{"name": name}]}, {"tags": []}))
    ll.write(data, tmp_path / "b.jsonl")
    assert data.label_names == ll.read(tmp_path / "b.jsonl").label_names == (name,)


def test_a_row_count_is_checked(read):
    with pytest.raises(ll.InputError, match="says that 4 rows follow, but 3 do"):
        read("a.txt", NEED_NO_OPTIONS["aligned.txt"].rpartition("d.jpg")[0])

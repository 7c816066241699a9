"""Train a tagger on a file of tagged texts, tune it for F1, and test it on held-out rows."""

import argparse
import sys
from pathlib import Path
from tempfile import mkdtemp

import polars as pl
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline

import labellattice as ll
import samples
from labellattice.classifiers import Logistic, TunedDecoderCV
from labellattice.model_selection import split


def main(path: Path, text_column: str, folder: Path) -> None:
    data = ll.read(path)
    texts = data.column(text_column).cast(pl.String).fill_null("")
    print(data)

    # Copies of a text form a group, so that no test text was seen in training.
    groups = texts.str.strip_chars().str.to_lowercase().rank("dense")
    train, test = split(data, [0.8, 0.2], groups=groups, random_state=0)

    # The rule that turns scores into tags is tuned on folds of the training rows alone.
    # The vectorizer is inside the model, so each fold learns its own vocabulary.
    pipeline = make_pipeline(TfidfVectorizer(sublinear_tf=True), Logistic(C=10))
    model = TunedDecoderCV(pipeline, metric="f1", random_state=0)
    model.fit(texts[train], data.take(train), groups=groups[train])

    truth, scores = data.take(test), model.predict_proba(texts[test])
    plain = ll.evaluate(truth, scores > 0.5)
    tuned = ll.evaluate(truth, model.predict(texts[test]), scores=scores)
    print(f"F1 with scores cut at 0.5: {plain.summary['f1']:.3f}")
    print(f"F1 with the tuned rule: {tuned.summary['f1']:.3f}\n\n{tuned}")

    predicted = pl.Series(model.predict_tags(texts[test]), dtype=pl.List(pl.String))
    output = folder / "predictions.jsonl"
    pl.DataFrame({"row": test, "text": texts[test], "tags": predicted}).write_ndjson(output)
    print(f"\nWrote the predictions for the test rows to {output}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, help="a table or a fastText file")
    parser.add_argument("--text", default="text", help="the column of texts (default: text)")
    options = parser.parse_args()
    folder = Path(mkdtemp(prefix="labellattice-"))
    try:
        main(options.file or samples.tickets(folder), options.text, folder)
    except ll.LabelLatticeError as error:
        sys.exit(str(error))

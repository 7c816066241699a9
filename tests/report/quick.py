"""The findings without the page, whose figures take most of a report's time."""

from labellattice._report.findings import findings_of_one
from labellattice._report.survey import survey_labels
from labellattice._report.words import sentence_as_text


def surveyed(labels, name="data"):
    return survey_labels(name, labels, lambda: None)


def findings(labels):
    """By topic, with the keys of a row of `Report.findings`."""
    return {
        found.topic: found._asdict()
        | {
            "headline": sentence_as_text(found.headline),
            "evidence": sentence_as_text(found.evidence),
            "setup": "import labellattice as ll",
        }
        for found in findings_of_one(surveyed(labels))
    }


def finding(labels, topic):
    return findings(labels)[topic]

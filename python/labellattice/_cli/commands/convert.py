"""`labellattice convert`."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from ..._support.errors import InputError
from ..._support.wording import count_with_noun
from ..inputs import Inputs, with_input_options
from ..options import Json
from ..output import print_json, tell


@with_input_options
def convert(
    inputs: Inputs,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="The file to write."),
    ] = None,
    to: Annotated[
        str | None,
        typer.Option("--to", metavar="NAME", help="The format to write, if not the suffix's."),
    ] = None,
    form: Annotated[
        str | None,
        typer.Option(
            "--form",
            metavar="NAME",
            help="The form of the table to write: indicators, tags or long. Any other form is that "
            "of the input.",
        ),
    ] = None,
    input_form: Annotated[
        str | None, typer.Option(metavar="NAME", help="The form of the table to read.")
    ] = None,
    json: Json = False,
) -> None:
    """Write data in another format: convert IN OUT, or convert IN... --output OUT."""
    from ..._data.options import FORMAT_TO_WRITE
    from ..._io import write
    from ..._io.formats.mulan import sidecar_of
    from ..._io.formats.names import named_format
    from ..._io.write_back import check_outputs

    if output is None:
        # With more files, a forgotten output would cost the user the last input.
        if len(inputs.files) != 2:
            raise InputError("Give one input and one output, or name the output with --output.")
        inputs, output = replace(inputs, files=inputs.files[:1]), Path(inputs.files[1])
    if input_form is None and form in ("baskets", "slots", "counts", "categories"):
        input_form, form = form, None
    data = replace(inputs, form=input_form).read_stacked()
    kind = None if to is None else named_format(to, FORMAT_TO_WRITE)
    sidecars = [sidecar_of(output)] if kind == "mulan" else []
    check_outputs(data, [output, *sidecars], label_files=False)
    write(data, output, format=to, form=form)
    if json:
        print_json({"output": str(output), "rows": len(data), "labels": data.n_labels})
    else:
        rows, labels = count_with_noun(len(data), "row"), count_with_noun(data.n_labels, "label")
        tell(f"Wrote {rows} with {labels} to {output}.")

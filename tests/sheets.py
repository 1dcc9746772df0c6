"""Recalculating formulas in LibreOffice."""

import subprocess
import tempfile
from pathlib import Path

import openpyxl
from databases import program


def recalculated(*sheets, epoch=None):
    """A sheet is a list of rows, and a list of functions like `to_spreadsheet(header, row)`.

    Gives, for each sheet and each function, the rows' results.
    """
    office = program("soffice")
    book = openpyxl.Workbook()
    book.epoch = epoch or book.epoch
    for rows, formulas in sheets:
        sheet, header = book.create_sheet(), [*rows[0]]
        for number, row in enumerate(rows, 2):
            for column, name in enumerate(header, 1):
                cell = sheet.cell(number, column, row[name])
                if isinstance(row[name], str):
                    cell.data_type = "s"
            for column, formula in enumerate(formulas, len(header) + 1):
                sheet.cell(number, column, formula(header, number))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        book.save(folder / "book.xlsx")
        profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
        convert = ["--convert-to", "xlsx", "--outdir", folder / "done", folder / "book.xlsx"]
        subprocess.run([office, profile, "--headless", *convert], check=True, capture_output=True)
        done = openpyxl.load_workbook(folder / "done" / "book.xlsx", data_only=True)
    return [
        [
            [sheet.cell(2 + row, 1 + len(rows[0]) + column).value for row in range(len(rows))]
            for column in range(len(formulas))
        ]
        for sheet, (rows, formulas) in zip(done.worksheets[1:], sheets, strict=True)
    ]

"""Workbooks as real writers make them, from rows of cells."""

import csv

import openpyxl
import pandas as pd
import xlwt


def typed(text):
    """The rows of a CSV text, with numbers as a spreadsheet holds them."""

    def cell(text):
        try:
            return float(text)
        except ValueError:
            return text or None

    return [list(map(cell, row)) for row in csv.reader(text.splitlines())]


def save(path, **sheets):
    if path.suffix == ".ods":
        with pd.ExcelWriter(path, engine="odf") as book:
            for name, rows in sheets.items():
                cells = pd.DataFrame([dict(enumerate(row)) for row in rows])
                cells.to_excel(book, sheet_name=name, header=False, index=False)
    elif path.suffix == ".xls":
        book = xlwt.Workbook()
        for name, rows in sheets.items():
            sheet = book.add_sheet(name)
            for i, row in enumerate(rows):
                for j, cell in enumerate(row):
                    sheet.write(i, j, cell)
        book.save(path)
    else:
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        book.save(path)
    return path

"""signbox-tools reproduce"""

from argparse import Namespace
from pathlib import Path

from signbox_tools.cards import table
from signbox_tools.report import write_report
from signbox_tools.reproduction.csp import csp_tables
from signbox_tools.reproduction.thai import thai_tables


def main(arguments: Namespace) -> None:
    if arguments.paper == "thai":
        title, tables = "Sanalohit and Katanyukul (2021), rerun", thai_tables(arguments.data)
    else:
        title = "Rodríguez-Moreno et al. (2022), rerun"
        tables = csp_tables(arguments.data, arguments.pairs, arguments.classifiers)
    for part in tables:
        print(f"{part.title}. {part.note}\n{table(part.header, part.rows)}")
    write_report((arguments.out or Path("build", f"reproduce-{arguments.paper}")) / "report.html", title, tables)

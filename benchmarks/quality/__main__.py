"""Score recall, concepts, intents and dates beside simple baselines, and print Markdown tables."""

import argparse
import json
from pathlib import Path

from benchmarks.quality import concepts, dates, intents, recall
from benchmarks.quality.cases import Table

TASKS = {"recall": recall.score, "concepts": concepts.score, "intents": intents.score, "dates": dates.score}


def _printed(name: str, table: Table) -> str:
    columns = list(dict.fromkeys(column for row in table.values() for column in row))
    lines = [[name, *columns], ["---"] * (len(columns) + 1)]
    lines += [
        [method, *(f"{row[column]:.3g}" if column in row else "" for column in columns)]
        for method, row in table.items()
    ]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.quality", description=__doc__)
    parser.add_argument("folder", type=Path, help="holds TASK/SET/*.json")
    parser.add_argument("--task", choices=TASKS, action="append", help="by default, all that the folder has")
    arguments = parser.parse_args()
    sets = [
        (task, each)
        for task in arguments.task or TASKS
        for each in sorted(arguments.folder.glob(f"{task}/*/"))
    ]
    if not sets:
        parser.error(f"{arguments.folder} has no folder such as recall/my-set/")
    for task, folder in sets:
        if cases := [json.loads(path.read_text("utf-8-sig")) for path in sorted(folder.glob("*.json"))]:
            print(_printed(f"{task}/{folder.name}", TASKS[task](cases)), flush=True)


if __name__ == "__main__":
    main()

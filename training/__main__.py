"""Make the weights in `language/data/`, score them, or choose rows to label. README.md gives the order."""

import argparse
import json
import logging
from pathlib import Path

from training.labelled import stories
from training.scoring import figures, findings

STEPS = ("words", "pieces", "encoder", "gate", "links")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    tasks = parser.add_subparsers(dest="task", required=True)
    tasks.add_parser("score", help="score the held-out stories")
    make, doubtful = (
        tasks.add_parser("make", help="make one part"),
        tasks.add_parser("doubtful", help="list rows"),
    )
    make.add_argument("step", choices=STEPS)
    doubtful.add_argument("split", help="such as chat_topical/valid")
    doubtful.add_argument("--rows", type=int, default=500)
    for task in (make, doubtful):
        task.add_argument(
            "--data", type=Path, default=Path("utterances"), help="the folder of the public sets"
        )
    args = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    # Only the last two need torch.
    if args.task == "score":
        print(json.dumps(figures(each for story in stories("heldout") for each in findings(story))))
    elif args.task == "make":
        from training import recipe

        getattr(recipe, f"make_{args.step}")(args.data)
    else:
        from training.doubtful import doubtful_rows

        print(*doubtful_rows(args.data, args.split, args.rows), sep="\n")


if __name__ == "__main__":
    main()

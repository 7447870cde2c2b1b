"""Train the networks into `language/data/`, or score the packaged ones on the held-out stories."""

import argparse
import json

from training.labelled import stories
from training.recipe import train
from training.scoring import figures, findings

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("task", choices=("train", "score"))
    if parser.parse_args().task == "train":
        train()
    else:
        print(json.dumps(figures(each for story in stories("heldout") for each in findings(story))))

"""Trains the effect model, writes its weights, and prints its figures as TSV."""

from itertools import chain
from pathlib import Path
from typing import Annotated

import typer
from threadpoolctl import threadpool_limits

from spliceql import output
from spliceql.models.effects.training.assays import NEVER_TRAINED
from spliceql.models.effects.training.evaluation import evaluate, evaluate_level
from spliceql.models.effects.training.trainer import Trainer


def train(
    data: Annotated[Path, typer.Argument(exists=True, help="Holds assays/ and study/.")],
    weights: Annotated[Path, typer.Argument(help="The .npz to write.")],
    seed: int = 0,
) -> None:
    # With one thread the sums come in one order, so a seed gives the same weights each time.
    with threadpool_limits(1), output.replacing(weights) as aside:
        trainer = Trainer.read(data, seed)
        model = trainer.model((trainer.assays.rows["gene"] != NEVER_TRAINED).to_numpy())
        model.save(aside)
        print("test\trows\tcount\tvalue")
        for figure in chain(evaluate(trainer), [evaluate_level(trainer, model)]):
            print(f"{figure.test}\t{figure.rows}\t{figure.count}\t{figure.value:.3f}", flush=True)


if __name__ == "__main__":
    typer.run(train)

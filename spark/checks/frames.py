"""The estimator and the model give what the command gives, however the rows are divided."""

import csv
import dataclasses
import json
import random
import re
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from org.deepboltzmann.spark import DbmEstimator, DbmModel
from pyspark.ml import Pipeline, PipelineModel
from pyspark.ml.evaluation import MulticlassClassificationEvaluator
from pyspark.ml.feature import VectorAssembler, VectorSlicer
from pyspark.sql import DataFrame, SparkSession, functions
from scene import BITS, ROOT, await_that, dbm, executors, kill, write_table

WORK = Path.cwd()
ROWS = 450
TRAINING = {"layers": [12, 6], "pretrainEpochs": 20, "epochs": 5, "seed": 3}
TRAINING |= {"labelCol": "colour", "predictorEpochs": 2}
TRAINING_FLAGS = ["--layers", "12,6", "--pretrain-epochs", 20, "--epochs", 5, "--seed", 3]
TRAINING_FLAGS += ["--target", "colour", "--predictor-epochs", 2]
SAMPLING = {"burnIn": 20, "thin": 3, "gaps": True}

spark = (
    SparkSession.builder.config("spark.sql.shuffle.partitions", 2)
    # Far from UTC, so that a time which is read in the wrong zone falls in another bin.
    .config("spark.sql.session.timeZone", "Pacific/Auckland")
    .getOrCreate()
)


def setUpModule() -> None:
    write_table(WORK / "train.csv", 600, 1, gaps=0.01)
    write_table(WORK / "test.csv", ROWS, 2)
    write_table(WORK / "gaps.csv", ROWS, 3, gaps=0.05)
    dbm("train", "train.csv", "--out", "run", *TRAINING_FLAGS)
    annealing = ["--temperatures", 200, "--chains", 50]
    evaluation = dbm("eval", "run", "test.csv", *annealing, "--per-row", "scores.csv", "--json")
    Path("eval.json").write_text(evaluation)
    dbm("transform", "run", "gaps.csv", "--out", "features.npy")
    dbm("impute", "run", "gaps.csv", "--row-by-row", "--out", "filled.csv")
    dbm("predict", "run", "gaps.csv", "--probabilities", "--out", "predicted.csv")
    dbm("sample", "run", "-n", 2100, "--burn-in", 20, "--thin", 3, "--gaps", "--out", "drawn.csv")


def read(name: str, moment: str = "timestamp") -> DataFrame:
    types = f"size double, age int, colour string, member boolean, day date, `seen at` {moment}"
    types += "".join(f", {bit} int" for bit in BITS)
    schema = types if name == "drawn.csv" else f"id int, {types}"
    return spark.read.csv(str(WORK / name), schema, header=True, mode="FAILFAST")


def model(**params: object) -> DbmModel:
    return DbmModel.fromFile(str(WORK / "run")).setParams(**params)


def divisions(rows: DataFrame) -> list[DataFrame]:
    """Whole and in order; and shuffled into partitions, of which one has a single row."""
    return [rows, rows.where("id > 0").repartition(4).union(rows.where("id = 0"))]


def by_id(rows: DataFrame, *columns: str) -> list[tuple]:
    return [row[1:] for row in sorted(map(tuple, rows.select("id", *columns).collect()))]


def scores(file: str) -> list[float]:
    with (WORK / file).open() as lines:
        return [float(row[-1]) for row in list(csv.reader(lines))[1:]]


def tensors(folder: Path) -> bytes:
    """A model file past its header."""
    contents = (folder / "model.safetensors").read_bytes()
    return contents[8 + int.from_bytes(contents[:8], "little") :]


class SameAsTheCommand(unittest.TestCase):
    def test_split_ais_gives_the_log_z_of_one_process(self) -> None:
        expected = json.loads((WORK / "eval.json").read_text())
        del expected["backend"]
        self.assertGreater(len(expected["modes"]), 1)
        for tasks in [1, 7]:
            found = model().evaluate(read("test.csv"), temperatures=200, chains=50, tasks=tasks)
            self.assertEqual(expected, dataclasses.asdict(found))

    def test_scores(self) -> None:
        log_z = json.loads((WORK / "eval.json").read_text())["log_z"]
        for rows in divisions(read("test.csv")):
            found = by_id(model(output="score", logZ=log_z).transform(rows), "score")
            # The two subtract log Z at different points of one sum.
            np.testing.assert_allclose(np.ravel(found), scores("scores.csv"), rtol=0, atol=1e-12)

    def test_features(self) -> None:
        for rows in divisions(read("gaps.csv")):
            found = [vector for (vector,) in by_id(model().transform(rows), "features")]
            np.testing.assert_array_equal(np.array(found), np.load(WORK / "features.npy"))

    def test_filled_gaps(self) -> None:
        expected = [row[1:] for row in by_id(read("filled.csv"), "*")]
        for rows in divisions(read("gaps.csv")):
            self.assertEqual(expected, by_id(model(output="filled").transform(rows), "filled.*"))

    def test_predictions(self) -> None:
        with (WORK / "predicted.csv").open() as lines:
            header, *expected = csv.reader(lines)
        self.assertEqual(header[2:], [f"p({label})" for label in model().labels()])
        for rows in divisions(read("gaps.csv").drop("colour")):
            rows = model(output="prediction").transform(rows)
            found = by_id(model(output="probability").transform(rows), "prediction", "probability")
            self.assertEqual(
                [(row[1], *map(float, row[2:])) for row in expected],
                [(label, *shares) for label, shares in found],
            )

    def test_a_label_apart_from_a_vector_is_learned(self) -> None:
        cells = read("test.csv").withColumn("kind", functions.expr("bit0 + 2 * bit1"))
        rows = VectorAssembler(inputCols=BITS, outputCol="bits").transform(cells)
        target = {"labelCol": "kind", "categoricalCols": ["kind"], "predictorEpochs": 0}
        brief = {"layers": [4], "pretrainEpochs": 1, "epochs": 0}
        fitted = DbmEstimator(inputCols=["bits"], output="prediction", **brief, **target).fit(rows)
        accuracy = MulticlassClassificationEvaluator(labelCol="kind", metricName="accuracy")
        self.assertGreater(accuracy.evaluate(fitted.transform(rows)), 0.98)

    def test_samples(self) -> None:
        expected = read("drawn.csv", "timestamp_ntz").collect()
        self.assertTrue(any(None in tuple(row) for row in expected))
        for tasks in [1, 3]:
            self.assertEqual(expected, model().sample(2100, tasks=tasks, **SAMPLING).collect())

    def test_a_saved_pipeline_holds_the_commands_model(self) -> None:
        first = DbmEstimator(outputCol="hidden", **TRAINING)
        second = VectorSlicer(inputCol="hidden", outputCol="two", indices=[0, 1])
        Pipeline(stages=[first, second]).save(str(WORK / "pipeline"))
        rows = read("train.csv", "timestamp_ntz")
        Pipeline.load(str(WORK / "pipeline")).fit(rows).save(str(WORK / "fitted"))
        (stage,) = WORK.glob("fitted/stages/0_*")
        self.assertEqual(tensors(WORK / "run"), tensors(stage))
        found = by_id(PipelineModel.load(str(WORK / "fitted")).transform(read("gaps.csv")), "two")
        expected = np.load(WORK / "features.npy")[:, :2]
        np.testing.assert_array_equal(np.array([vector for (vector,) in found]), expected)

    def test_a_vector_of_probabilities(self) -> None:
        chance = random.Random(1)
        names = [f"grey_{number}" for number in range(1, 7)]
        lines = [",".join(f"{chance.random():.2f}" for _ in names) for _ in range(300)]
        (WORK / "grey.csv").write_text("\n".join([",".join(names), *lines]))
        cells = spark.read.csv(str(WORK / "grey.csv"), header=True, inferSchema=True)
        rows = VectorAssembler(inputCols=names, outputCol="grey").transform(cells)
        rows = rows.withColumn("id", functions.monotonically_increasing_id())
        fitted = DbmEstimator(layers=[3], pretrainEpochs=2, epochs=0).fit(rows.select("grey"))
        fitted.save(str(WORK / "grey"))
        dbm("eval", "grey", "grey.csv", "--unnormalised", "--row-by-row", "--per-row", "g.csv")
        found = by_id(fitted.setParams(output="score").transform(rows.repartition(3)), "score")
        np.testing.assert_array_equal(np.ravel(found), scores("g.csv"))
        drawn = [fitted.sample(1500, 5, 1, tasks=tasks).collect() for tasks in [1, 3]]
        self.assertEqual(drawn[0], drawn[1])
        partial = spark.sql("select array(0.25d, null, 1d, 0d, 0.5d, 0d) as grey")
        filled = fitted.setParams(output="filled").transform(partial).first().filled
        self.assertEqual([0.25, 1, 0, 0.5, 0], filled[:1] + filled[2:])
        self.assertTrue(0 < filled[1] < 1)


class Promises(unittest.TestCase):
    def test_the_model_is_broadcast_once(self) -> None:
        shared, rows = model(), read("test.csv")
        before = spark.sparkContext._jsc.broadcast(0).id()
        for output in ["features", "score", "filled"]:
            shared.transform(rows, {shared.output: output})
        self.assertEqual(before + 2, spark.sparkContext._jsc.broadcast(0).id())

    def test_a_row_with_a_gap_or_a_new_label_has_no_score(self) -> None:
        rows = read("test.csv").where("id < 3")
        rows = rows.withColumn("colour", functions.expr("array(null, 'pink', colour)[id]"))
        found = by_id(model(output="score").transform(rows), "score")
        self.assertEqual([True, True, False], [score is None for (score,) in found])

    def test_rows_that_do_not_fit_one_machine_are_offered_a_sample(self) -> None:
        rows = spark.range(10**8).selectExpr("id % 2 as a", "id % 3 as b")
        offer = r"100,000,000 rows, and fit trains on one machine.*rows\.sample\(0\.0\d+\)"
        with self.assertRaisesRegex(Exception, offer):
            DbmEstimator(layers=[2]).fit(rows)

    def test_bad_input_is_refused_by_name(self) -> None:
        rows = read("test.csv")
        for job, message in [
            (lambda: model().transform(rows.drop("age")), 'lacks the model.s columns "age"'),
            (lambda: model(layer=3).transform(rows), "layer must be 1 to 2"),
            (lambda: model(outputCol="age").transform(rows), 'already has a column "age"'),
            (lambda: model().evaluate(read("gaps.csv")), 'is missing.*output "filled"'),
            (lambda: DbmModel.fromFile(str(WORK / "test.csv")), "test.csv"),
            (lambda: DbmEstimator(layers=[2], output="prediction").fit(rows), "set labelCol"),
            (lambda: DbmEstimator().fit(rows), "param layers"),
            (lambda: DbmEstimator(layers=[2]).fit(rows.limit(0)), "no rows"),
            (lambda: DbmEstimator(layers=[2], binaryCols=["colour"]).fit(rows), "colour"),
        ]:
            with self.subTest(message), self.assertRaisesRegex(Exception, message):
                job()

    def test_the_example_in_the_docs_runs(self) -> None:
        (code,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/spark.md").read_text(), re.S)
        exec(code, {})
        scored = spark.read.parquet(str(WORK / "scored"))
        self.assertEqual(ROWS, scored.where("score < 0").count())


class WithAnExecutorKilled(unittest.TestCase):
    def test_no_row_is_lost_or_repeated(self) -> None:
        copies = 160
        many = spark.range(0, copies, 1, 10).toDF("copy")
        rows = many.crossJoin(functions.broadcast(read("test.csv")))
        log_z = json.loads((WORK / "eval.json").read_text())["log_z"]
        scored = model(output="score", logZ=log_z).transform(rows).select("copy", "id", "score")
        with ThreadPoolExecutor() as beside:
            killing = beside.submit(self.kill_midway)
            scored.write.parquet(str(WORK / "survived"))
            stage = spark.sparkContext.statusTracker().getStageInfo(killing.result())
        self.assertGreater(stage.numFailedTasks, 0)
        written = sorted(map(tuple, spark.read.parquet(str(WORK / "survived")).collect()))
        every = [(copy, row) for copy in range(copies) for row in range(ROWS)]
        self.assertEqual(every, [row[:2] for row in written])
        found = [row[2] for row in written]
        np.testing.assert_allclose(found, scores("scores.csv") * copies, rtol=0, atol=1e-12)

    @staticmethod
    def kill_midway() -> int:
        """Kills an executor once some partitions are written and others are under way."""
        tracker, victim = spark.sparkContext.statusTracker(), executors()[0]

        def midway() -> list[int]:
            stages = map(tracker.getStageInfo, tracker.getActiveStageIds())
            return [s.stageId for s in stages if s and s.numCompletedTasks and s.numTasks == 10]

        (stage,) = await_that(midway, "some partitions were written")
        kill(victim)
        return stage


if __name__ == "__main__":
    unittest.main(warnings="ignore")

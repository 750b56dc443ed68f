"""PySpark's view of the Java classes of the same names. See docs/spark.md."""

from dataclasses import dataclass
from typing import Any

from pyspark import SparkContext
from pyspark.ml.param import Param, Params, TypeConverters
from pyspark.ml.util import JavaMLReadable, JavaMLWritable
from pyspark.ml.wrapper import JavaEstimator, JavaModel, JavaParams
from pyspark.sql import DataFrame, SparkSession

_INT, _FLOAT, _TEXT = TypeConverters.toInt, TypeConverters.toFloat, TypeConverters.toString
_TEXTS = TypeConverters.toListString


def _library() -> Any:  # noqa: ANN401 (a Java package)
    return SparkContext.getOrCreate()._jvm.org.deepboltzmann


def _param(name: str, converter: object) -> Param:
    return Param(Params._dummy(), name, "", typeConverter=converter)


def _with(settings: Any, **values: object) -> Any:  # noqa: ANN401 (a Java object)
    """A Java settings record, with each value that is given."""
    for name, value in values.items():
        settings = settings if value is None else getattr(settings, name)(value)
    return settings


def _slots(tasks: int | None) -> int:
    return SparkContext.getOrCreate().defaultParallelism if tasks is None else tasks


@dataclass(frozen=True)
class Likelihood:
    """What `dbm eval --json` gives, under the same names."""

    log_z: float
    log_z_low: float | None
    log_z_high: float
    log_z_reverse: float | None
    log_prob: float
    log_prob_tight: float | None
    log_prob_kind: str
    effective_chains: float
    rows: int
    modes: list[dict[str, float]]
    warnings: list[str]


class _DbmParams(JavaParams):
    inputCols = _param("inputCols", _TEXTS)
    missing = _param("missing", _TEXTS)
    seed = _param("seed", _INT)
    output = _param("output", _TEXT)
    outputCol = _param("outputCol", _TEXT)
    layer = _param("layer", _INT)

    def _describe(self) -> None:
        for param in self.params:
            param.doc = self._java_obj.getParam(param.name).doc()
        self._setDefault(output="features", seed=1)

    def setParams(self, **values: object) -> "_DbmParams":
        return self._set(**values)


class DbmEstimator(JavaEstimator, _DbmParams, JavaMLReadable, JavaMLWritable):
    """Trains a DbmModel on one machine: all the rows go to a single task."""

    layers = _param("layers", TypeConverters.toListInt)
    shares = _param("shares", _TEXT)
    pretrainEpochs = _param("pretrainEpochs", _INT)
    epochs = _param("epochs", _INT)
    batchSize = _param("batchSize", _INT)
    chains = _param("chains", _INT)
    learningRate = _param("learningRate", _FLOAT)
    weightDecay = _param("weightDecay", _FLOAT)
    weightCol = _param("weightCol", _TEXT)
    labelCol = _param("labelCol", _TEXT)
    predictorEpochs = _param("predictorEpochs", _INT)
    binaryCols = _param("binaryCols", _TEXTS)
    categoricalCols = _param("categoricalCols", _TEXTS)
    numericCols = _param("numericCols", _TEXTS)
    gaussianCols = _param("gaussianCols", _TEXTS)

    def __init__(self, **params: object) -> None:
        super().__init__()
        self._java_obj = self._new_java_obj("org.deepboltzmann.spark.DbmEstimator", self.uid)
        self._describe()
        self._set(**params)

    def _create_model(self, java_model: object) -> "DbmModel":
        return DbmModel(java_model)


class DbmModel(JavaModel, _DbmParams, JavaMLReadable, JavaMLWritable):
    """A trained model. Its transform adds the column that the param `output` names."""

    logZ = _param("logZ", _FLOAT)

    def __init__(self, java_model: object = None) -> None:
        super().__init__(java_model)
        if java_model is not None:
            self._describe()

    @classmethod
    def fromFile(cls, path: str) -> "DbmModel":
        """From the command's model file or training folder."""
        return cls(_library().spark.DbmModel.fromFile(path))

    def labels(self) -> list[str]:
        """The target's labels, in the order of the output "probability"."""
        return list(self._java_obj.labels())

    def evaluate(
        self,
        rows: DataFrame,
        temperatures: int | None = None,
        chains: int | None = None,
        reverse: bool = True,
        tasks: int | None = None,
    ) -> Likelihood:
        """Finds log Z, with the chains split over tasks, and scores the rows on the driver."""
        self._transfer_params_to_java()
        evaluator = _with(
            _library().eval.Evaluator.defaults(),
            temperatures=temperatures,
            chains=chains,
            reverse=reverse,
            seed=self.getOrDefault(self.seed),
        )
        result = self._java_obj.evaluate(rows._jdf, evaluator, _slots(tasks))
        z = result.partition()
        low, backwards, tight = (
            value.getAsDouble() if value.isPresent() else None
            for value in (z.low(), z.reverse(), result.logProbTight())
        )
        return Likelihood(
            log_z=z.logZ(),
            log_z_low=low,
            log_z_high=z.high(),
            log_z_reverse=backwards,
            log_prob=result.logProb(),
            log_prob_tight=tight,
            log_prob_kind=result.kind().label(),
            effective_chains=z.effectiveChains(),
            rows=result.rows(),
            modes=[{"share": mode.share(), "weight": mode.weight()} for mode in result.modes()],
            warnings=list(result.warnings()),
        )

    def sample(
        self,
        count: int,
        burnIn: int | None = None,
        thin: int | None = None,
        gaps: bool = False,
        tasks: int | None = None,
    ) -> DataFrame:
        """New rows in the model's own columns, with the chains split over tasks."""
        sampler = _with(
            _library().infer.Sampler.defaults(),
            burnIn=burnIn,
            thin=thin,
            seed=self.getOrDefault(self.seed),
        )
        rows = self._java_obj.sample(count, sampler, gaps, _slots(tasks))
        return DataFrame(rows, SparkSession.active())

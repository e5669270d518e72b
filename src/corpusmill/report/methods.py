"""A paragraph that states what this run did, to paste into a paper."""

from collections.abc import Iterator

from corpusmill.analysis.clusters import COMPONENTS
from corpusmill.audit.results import Labelled, Results, TargetResults
from corpusmill.errors import counted
from corpusmill.evaluation.bootstrap import FEWEST_GROUPS, RESAMPLES
from corpusmill.features.registry import BLOCKS
from corpusmill.models.registry import describe
from corpusmill.report.parts import Paragraph, Part
from corpusmill.study_config.model import Config
from corpusmill.targets.metrics import NAMES

_SELECTIONS = {
    "frequency": "document frequency",
    "chi2": "the chi-square statistic",
    "lasso": "the lasso",
}


def parts(results: Results) -> Iterator[Part]:
    yield Paragraph(methods_paragraph(results))


def methods_paragraph(results: Results) -> str:
    versions = results.intake.provenance.versions
    sentences = [
        f"We analysed {counted(len(results.features), 'document')} with corpusmill "
        f"{versions['corpusmill']} (Python {versions['python']}, scikit-learn "
        f"{versions['scikit-learn']}, Snakemake {versions['snakemake']}; seed "
        f"{results.config.seed}).",
        f"Each document was described by {_joined(list(_features(results.config)))}.",
    ]
    sentences += _preparation(results.config)
    if results.labelled:
        sentences += _split(results.config, results.labelled)
    for each in results.targets:
        sentences += _models(each)
    if results.clustering:
        count = len(results.clustering.clusters)
        chosen = (
            ""
            if results.config.clustering and results.config.clustering.k
            else ", a number chosen by silhouette"
        )
        sentences.append(
            f"k-means on up to {COMPONENTS} principal components gave "
            f"{counted(count, 'cluster')}{chosen}."
        )
    sentences.append(
        "To repeat the study, run `corpusmill run` in its folder; provenance.json holds every "
        "setting, version and input hash."
    )
    return " ".join(sentences)


def _joined(items: list[str]) -> str:
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else items[0]


def _features(config: Config) -> Iterator[str]:
    return (BLOCKS[name].describe(config.features) for name in config.features.blocks)


def _preparation(config: Config) -> Iterator[str]:
    sample = config.sample
    for verb, selector in (
        ("taken only from", config.documents.keep),
        ("read without", config.documents.drop),
    ):
        if selector:
            yield f"Pages were {verb} the elements that match `{selector}`."
    if config.documents.combine_by:
        yield f"Texts with the same {config.documents.combine_by} were joined into one document."
    if config.labels.coder_column:
        yield "A document's label was its coders' majority, or their median on a scale."
    if sample.method == "balanced":
        yield "In each fold, the training documents were sampled down to classes of equal size."
    elif sample.method:
        kind = (
            f"network sample ({sample.method})" if sample.is_network else f"{sample.method} sample"
        )
        yield f"The labelled documents were those of a {kind}."
    if reduction := config.reduction:
        yield (
            f"Within each fold, the features were reduced to at most {reduction.components} "
            f"components by {'truncated SVD' if reduction.method == 'svd' else 'PCA'}."
        )


def _split(config: Config, labelled: Labelled) -> Iterator[str]:
    split, settings = labelled.split, config.split
    first, total = split.outer[0], f"{len(split.ids):,} labelled documents"
    if not split.is_holdout:
        how = "given" if settings.fold_column else "stratified"
        yield f"Each of the {total} was tested once, in {len(split.outer)} {how} outer folds."
    elif len(first.held):
        how = "by a given split" if settings.column else "by stratified sampling"
        how = f"as the latest by {settings.time_column}" if settings.time_column else how
        yield (
            f"Of the {total}, {len(first.held):,} were held out for testing {how}, and "
            f"{len(first.train):,} were used for training."
        )
    else:
        yield f"All {total} were used for training, so there is no independent score."
    if len(split.left_out):
        yield f"Copies of test documents ({len(split.left_out):,}) were left out of training."
    elif not (settings.column or settings.fold_column or settings.time_column):
        also = (
            f", and documents with the same {settings.group_column},"
            if settings.group_column
            else ""
        )
        yield f"Copies and near copies of a text{also} were kept on one side of every split."
    yield (
        f"Models were tuned and chosen by {len(first.inner)}-fold cross-validation on the training "
        "documents, with vocabularies, weights and scales learned anew within each fold."
    )


def _models(results: TargetResults) -> Iterator[str]:
    evaluation, method = results.evaluation, results.task.selecting.method
    metrics = evaluation.metrics
    sizes = f"{metrics.n_train:,} training and {metrics.n_test:,} test documents"
    compared = [describe(name) for name in metrics.models if name != "baseline"]
    yield (
        f"For {metrics.target} ({sizes}), we compared "
        f"{_joined(['a constant baseline', *compared])} by "
        f"{NAMES[metrics.metric]}, and chose {describe(metrics.chosen)}."
    )
    if evaluation.fit.candidate.k:
        yield (
            f"It used up to {evaluation.fit.candidate.k:,} features, selected within each fold by "
            f"{_SELECTIONS.get(method, method.replace('_', ' '))}."
        )
    if metrics.n_test:
        by_group = FEWEST_GROUPS <= evaluation.test_groups < metrics.n_test
        yield (
            f"Its intervals are 95% percentile intervals from {RESAMPLES:,} bootstrap resamples of "
            f"the test documents{', with groups and copies kept whole' if by_group else ''}."
        )
        if (metrics.models[metrics.chosen].test or {}).get("accuracy") == 1:
            yield "With no errors to resample, the lower end is the exact binomial bound."
    if agreement := results.agreement:
        yield f"Krippendorff's alpha among the coders was {agreement.among_coders:.2f}."

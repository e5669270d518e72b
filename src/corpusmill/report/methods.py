"""A paragraph that states what this run did, to paste into a paper."""

from collections.abc import Iterator

from corpusmill.analysis.clusters import COMPONENTS
from corpusmill.audit.results import Labelled, Results, TargetResults
from corpusmill.errors import counted
from corpusmill.evaluation.bootstrap import RESAMPLES
from corpusmill.evaluation.intervals import ENOUGH_GROUPS
from corpusmill.features.registry import BLOCKS
from corpusmill.models.fine_tuning.folds import MEMBER
from corpusmill.models.registry import describe
from corpusmill.report.coding import alpha_text
from corpusmill.report.parts import Paragraph, Part
from corpusmill.study_config.model import Config
from corpusmill.targets.metrics import NAMES
from corpusmill.targets.origins import Origins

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
    for name in results.config.targets:
        sentences += _coding(results, name)
    if results.labelled:
        sentences += _split(results.config, results.labelled)
    for each in results.targets:
        sentences += _models(each, is_holdout=results.config.split.scheme == "holdout")
        sentences += _sampling(each, results.intake.origins[each.target.name])
        sentences += _estimates(results.config, each)
    for guessed in results.guessed:
        sentences.append(
            f"{guessed.target.name} was predicted without labels, from the frozen encoder alone: "
            "by each document's nearness to the classes' descriptions, once those were moved "
            "towards their nearest documents. The predictions were not validated."
        )
    if any(each.depth for each in results.targets):
        sentences.append(
            "Features were listed as markers if they passed Fisher's exact test on the training "
            "documents at a false-discovery rate of 5% (Benjamini and Hochberg, 1995)."
        )
    if len(results.topics) > 1:
        sentences.append(
            f"{len(results.topics)} topics were fitted to the content words by probabilistic "
            "latent semantic analysis (Hofmann, 1999). Each document's prior came from a mixture "
            "of unigrams (Nigam et al., 2000) that was started from k-means clusters."
        )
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
    return filter(None, (BLOCKS[name].describe(config.features) for name in config.features.blocks))


def _preparation(config: Config) -> Iterator[str]:
    sample = config.sample
    for verb, selector in (
        ("taken only from", config.documents.keep),
        ("read without", config.documents.drop),
    ):
        if selector:
            yield f"Pages were {verb} the elements that match `{selector}`."
    if config.documents.content == "main":
        yield "Of each page only the main text was taken, without menus, banners and footers."
    if patterns := config.documents.drop_pattern:
        yield f"Text that matches {_joined([f'`{each}`' for each in patterns])} was left out."
    if config.documents.combine_by:
        yield f"Texts with the same {config.documents.combine_by} were joined into one document."
    if size := config.documents.passages:
        yield (
            f"Each document was cut at sentence ends into passages of about {size:,} words. Models "
            "learned from the passages, and a document's score was the mean of its passages'. "
            "Splits, scores and intervals count documents."
        )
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


def _coding(results: Results, name: str) -> Iterator[str]:
    section, coded = results.config.targets[name], results.intake.coded[name]
    if codebook := section.codebook:
        entries = (
            f"{each} (“{' '.join(codebook[each].split())}”)" if each in codebook else each
            for each in section.class_names or ()
        )
        yield f"The codebook's classes of {name} were {_joined(list(entries))}."
    if named := list(filter(None, coded.coders)):
        unnamed = ", apart from labels that name none" * ("" in coded.coders)
        yield f"{name} was coded by {counted(len(named), 'coder')}{unnamed}."
    if not (agreement := results.agreements.get(name)):
        return
    whole, is_scale = agreement.overall[0], agreement.target.type.level != "nominal"
    yield (
        f"Krippendorff's alpha ({agreement.target.type.level}) on the "
        f"{counted(whole.documents, 'document')} with several coders was {alpha_text(whole)}."
    )
    rule = {
        "majority": "their coders' median" if is_scale else "that of their coders' majority",
        "any": "every class that any of their coders gave",
        "dawid_skene": "the likeliest under Dawid and Skene's (1979) model of the coders' errors",
    }[section.combine]
    yield f"Their label was {rule}."
    if coded.ties:
        yield (
            f"Those on which the coders were tied ({len(coded.ties):,}) were neither trained nor "
            "tested on, and counted in estimates by their shares of the votes."
        )


def _split(config: Config, labelled: Labelled) -> Iterator[str]:
    split, settings = labelled.split, config.split
    first, total = split.outer[0], f"{len(split.ids):,} labelled documents"
    if not split.is_holdout:
        how = "given" if settings.fold_column else "stratified"
        total = (
            f"{(~split.is_chosen).sum():,} labelled documents that were not chosen"
            if split.is_chosen.any()
            else total
        )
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
    is_chosen = split.is_chosen[split.left_out]
    if is_chosen.any():
        yield (
            f"Chosen documents that would give test documents away ({is_chosen.sum():,}) were left "
            "out of training."
        )
    if not is_chosen.all():
        yield f"Copies of test documents ({(~is_chosen).sum():,}) were left out of training."
    elif not (settings.column or settings.fold_column or settings.time_column):
        column = settings.group_column
        also = f", and documents with the same {column}," * bool(
            column and not labelled.without_group
        )
        yield f"Copies and near copies of a text{also} were kept on one side of every split."
    if missing := labelled.without_group:
        yield (
            f"The {settings.group_column} of {counted(len(missing), 'labelled document')} was not "
            f"known, so one {settings.group_column} may lie on both sides."
        )
    yield (
        f"Models were tuned and chosen by {len(first.inner)}-fold cross-validation on the training "
        "documents, with vocabularies, weights and scales learned anew within each fold."
    )


def _models(results: TargetResults, *, is_holdout: bool) -> Iterator[str]:
    evaluation, method = results.evaluation, results.task.selecting.method
    metrics = evaluation.metrics
    sizes = (
        f"{metrics.n_train:,} training and {metrics.n_test:,} test documents"
        if is_holdout
        else f"{metrics.n_test:,} documents, each tested by a model of {metrics.n_train:,} others"
    )
    compared = [describe(name) for name in metrics.models if name != "baseline"]
    yield (
        f"For {metrics.target} ({sizes}), we compared "
        f"{_joined(['a constant baseline', *compared])} by "
        f"{NAMES[metrics.metric]}, and chose {describe(metrics.chosen)}."
    )
    for name in evaluation.untuned:
        yield f"At this size, the settings of {describe(name)} were fixed, and not tuned."
    if any(plan.fixed for plan, _ in evaluation.fit.members):
        yield (
            "Two of its models went by the classes' names and descriptions and by the unlabelled "
            "documents."
        )
    if any(plan.name == MEMBER for plan, _ in evaluation.fit.members):
        yield (
            "One of its models was a copy of the encoder, fine-tuned on the labels: its upper two "
            "thirds were trained for 2 to 6 epochs, once without each part of the training "
            "documents, and the resulting weights were averaged (Wortsman et al., 2022)."
        )
        if results.estimates and results.basis.n_unlabelled:
            yield "Estimates for the corpus used the stack without it."
    if results.target.kind == "multilabel":
        yield (
            "A document could have any number of the labels. Each was predicted by itself, with a "
            "threshold chosen on out-of-fold scores."
        )
    if evaluation.fit.candidate.k:
        yield (
            f"It used up to {evaluation.fit.candidate.k:,} features, selected within each fold by "
            f"{_SELECTIONS.get(method, method.replace('_', ' '))}."
        )
    if metrics.withheld:
        yield f"Its score has no interval, since {metrics.withheld}."
    elif metrics.n_test:
        yield from _intervals(results)


def _intervals(results: TargetResults) -> Iterator[str]:
    evaluation, has_classes = results.evaluation, bool(results.target.classes)
    is_grouped = evaluation.effective_groups < evaluation.metrics.n_test
    yield (
        f"The scores' 95% intervals are from the percentiles of {RESAMPLES:,} bootstrap resamples "
        "of the test documents"
        + ", with groups and copies kept whole where there were enough" * is_grouped
        + "."
    )
    has_rest = results.basis.n_unlabelled and not evaluation.weighting.is_own_split
    wider = {
        "resamples with pseudo-counts in the confusion matrix": has_classes,
        "the saved model's best case on the unlabelled documents": has_rest
        and (has_classes or results.basis.chosen_share),
        "a jackknife t interval over the groups": evaluation.effective_groups < ENOUGH_GROUPS,
    }
    if spanned := [phrase for phrase, applies in wider.items() if applies]:
        yield f"They were widened to span {_joined(spanned)}."


def _sampling(results: TargetResults, origins: Origins) -> Iterator[str]:
    basis = results.basis
    labels = f"Of the labels for {results.target.name}, {basis.n_sampled:,}"
    alike = "their documents did not differ from the rest in words, columns or predictions"
    weighted = "weighted by the inverse of their probability of being drawn"
    yield {
        "counted": "Every document was labelled.",
        "random": f"{labels} were drawn at random" + f", and {weighted}" * basis.is_weighted + ".",
        "checked": f"{labels} were treated as a random sample, since {alike}"
        + f" once {weighted}" * basis.is_weighted
        + ".",
        "by_class": f"{labels} were treated as a random sample of each class, since {alike} once "
        "the classes were reweighted.",
        "none": "The labels were no random sample of the corpus.",
    }[basis.method]
    if n_outdated := len(origins.outdated.ids) if origins.outdated else 0:
        yield f"Labels from before the codebook had all its classes ({n_outdated:,}) only trained."
    if basis.n_chosen > n_outdated:
        yield (
            "Labels of documents that were picked, as by a model's uncertainty or a search "
            f"({basis.n_chosen - n_outdated:,}), served for training only."
        )
    if basis.n_set_aside and basis.n_sampled:
        yield f"Another {basis.n_set_aside:,} differed from the rest, and were not scored."
    if n_reviewed := origins.n_reviewed:
        yield (
            f"Tied or doubted labels ({n_reviewed:,}) were reviewed, the doubted ones beside the "
            "model's guess."
        )
    if results.evaluation.weighting.recalibration:
        yield "Probabilities were recalibrated to the corpus on the sampled training documents."


def _estimates(config: Config, results: TargetResults) -> Iterator[str]:
    if not results.estimates:
        return
    what, method = "Shares" if results.target.classes else "Means", results.basis.method
    if method == "none":
        yield f"{what} of the corpus are the predictions', uncorrected and without intervals."
    elif method != "counted":
        yield (
            f"{what} of the corpus were estimated from cross-fitted predictions and the sampled "
            "labels, by design-based, prediction-powered inference (Egami et al., 2023; "
            "Angelopoulos et al., 2023)"
            + ", with each class's size estimated by adjusted counts" * (method == "by_class")
            + "."
        )
    if results.estimates.regressions:
        cluster = config.estimate.cluster
        yield (
            f"Regressions are {'linear probability models' if results.target.classes else 'linear'}"
            + ", corrected in the same way" * (method not in ("none", "counted"))
            + (
                f", with standard errors clustered by {cluster}."
                if cluster
                else ", with robust standard errors."
            )
        )

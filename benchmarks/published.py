"""Reruns published studies from config/examples/, beside their published figures."""

from collections.abc import Iterator

import pandas as pd

from benchmarks.bench import Bench, Study, print_table

# Joshi, Das, Gimpel and Smith (NAACL 2010), table 2; Wang and Manning (ACL 2012), table 3.
_MOVIES = {
    "movie-revenue-elastic-net": "$8.013M, r 0.743",
    "movie-revenue-elastic-net-columns": "$5.921M, r 0.819",
}
_POLARITY = {
    "polarity-v2-unigrams": {"naive_bayes": 0.8345, "svm": 0.8625},
    "polarity-v2-nbsvm": {"nbsvm": 0.8945},
}


def rows(bench: Bench) -> Iterator[list[object]]:
    def run(corpus: str, example: str) -> tuple[Study, str]:
        study = bench.study(corpus, example)
        return study, f"{study.run().seconds:.0f} s"

    for example, published in _MOVIES.items():
        study, time = run("movie-revenue", example)
        test = study.model("elastic_net")["test"]
        blocks = pd.read_parquet(study.result("targets/*/coefficients.parquet"))["block"]
        weights = ", ".join(f"{count} of {block}" for block, count in blocks.value_counts().items())
        yield [
            example,
            f"MAE ${test['mae'] / 1e6:.2f}M, r {test['pearson_r']:.3f}; weights: {weights}",
            published,
            time,
        ]
    for example, models in _POLARITY.items():
        study, time = run("polarity-v2", example)
        for model, figure in models.items():
            yield [
                example,
                f"{model}: accuracy {study.model(model)['test']['accuracy']:.4f}",
                figure,
                time,
            ]
    study, time = run("federalist", "federalist")
    essays = pd.read_csv(study.result("predictions.csv")).merge(
        bench.labels("federalist")[["id", "attribution"]]
    )
    madison = essays.query("attribution == 'disputed'")["label_predicted"].eq("Madison").sum()
    yield ["federalist", f"{madison} of the 12 disputed essays go to Madison", "", time]
    for example in ("book-success-knn", "book-success-knn-by-author"):
        study, time = run("book-success", example)
        scores = (
            f"{model} {study.model(model)['test']['weighted_f1']:.3f}" for model in ("knn", "svm")
        )
        total = len(pd.read_parquet(study.result("targets/*/ranking.parquet")))
        yield [
            example,
            f"weighted F1: {', '.join(scores)}; from {total:,} words",
            "0.69, on whole books",
            time,
        ]
    for example in ("financial-phrasebank-chi2", "financial-phrasebank-mutual-information"):
        study, time = run("financial-phrasebank", example)
        test = study.model()["test"]
        terms = pd.read_csv(study.result("tables/label-top-terms.csv")).groupby("Marks")["Feature"]
        top = "; ".join(
            f"{name}: {', '.join(f'`{term}`' for term in own[:4])}" for name, own in terms
        )
        yield [
            example,
            f"accuracy {test['accuracy']:.3f}, macro-F1 {test['macro_f1']:.3f}. {top}",
            "",
            time,
        ]


if __name__ == "__main__":
    print_table(["Config", "Measured", "Published", "Time"], rows(Bench(__doc__)))

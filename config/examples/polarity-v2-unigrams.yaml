# The unigram baselines of Wang and Manning (ACL 2012), on the corpus's ten folds.
documents: {path: documents}
labels: {path: labels.csv}
targets:
  label: {kind: class, metric: accuracy}
features:
  use: [words]
  words: {ngrams: 1, weighting: binary, min_documents: 1}
split: {scheme: cross_validation, fold_column: fold}
models: [naive_bayes, svm]

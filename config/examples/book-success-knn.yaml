# Tens of thousands of words cut to 2,799, then nearest neighbours beside an SVM.
documents: {path: documents}
labels: {path: labels.csv}
targets:
  label: {kind: class}
features:
  use: [words]
  words: {ngrams: 1}
split: {column: part}
selection: {method: chi2, k: 2799}
models: [knn, svm]

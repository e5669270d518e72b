# Number tokens, parts of speech and entities, selected by mutual information.
documents: {path: labels.csv}
labels: {path: labels.csv}
targets:
  label: {kind: class}
features:
  use: [words, linguistic]
  words: {numbers: digits}
split: {column: part}
selection: {method: mutual_information, k: [300, 1000, 3000]}
models: [naive_bayes, svm]

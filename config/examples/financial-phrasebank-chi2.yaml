# Number tokens, parts of speech and entities, selected by chi-square. Needs the linguistic extra.
documents: {path: labels.csv}
labels: {path: labels.csv}
targets:
  label: {kind: class}
features:
  use: [words, linguistic]
  words: {numbers: digits}
split: {column: part}
selection: {method: chi2, k: [300, 1000, 3000]}
models: [naive_bayes, svm]

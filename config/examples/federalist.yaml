# Who wrote the disputed Federalist essays? They have no label, so predictions.csv answers.
# As in Mosteller and Wallace (1964), the evidence is the rates of the commonest words.
documents: {path: documents}
labels: {path: labels.csv}
targets:
  label: {kind: class}
features:
  use: [words]
  words: {ngrams: 1, weighting: frequency, max_terms: 100}
split: {column: part}
models:
  svm: {class_weight: balanced}

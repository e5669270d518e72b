# The text regression of Joshi and others (NAACL 2010).
documents: {path: documents}
labels: {path: labels.csv}
targets:
  weekend_gross: {kind: number}
features:
  use: [words]
  words: {ngrams: 3, min_documents: 5}
split: {column: part}
models: [elastic_net]

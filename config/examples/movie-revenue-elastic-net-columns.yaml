# Reviews and metadata together, as in the study of Joshi and others (NAACL 2010).
documents: {path: documents}
labels: {path: labels.csv}
targets:
  weekend_gross: {kind: number}
features:
  use: [words, columns]
  columns: [screens, budget, running_time, rating, genres, us_origin, n_top_grossing_actors, n_oscar_actors]
  words: {ngrams: 3, min_documents: 5}
split: {column: part}
models: [elastic_net]

# A film's opening weekend in dollars, from reviews and metadata (Joshi and others, NAACL 2010).
documents: {path: documents}
labels: {path: labels.csv}
targets:
  weekend_gross: {kind: number}
split: {column: part}
features:
  columns: [screens, budget, running_time, rating, genres, us_origin, n_top_grossing_actors, n_oscar_actors]

# A film's opening weekend in dollars, from its reviews (Joshi and others, NAACL 2010).
documents: {path: documents}
labels: {path: labels.csv}
targets:
  weekend_gross: {kind: number}
split: {column: part}

# Sentences of financial news, by sentiment (Malo and others, JASIST 2014).
documents: {path: labels.csv}
labels: {path: labels.csv}
targets:
  label: {kind: class}
split: {column: part}

# Openings of books, liked on Goodreads or not (Maharjan and others, EACL 2017).
documents: {path: documents}
labels: {path: labels.csv}
targets:
  label: {kind: class}
split: {column: part, group_column: group}

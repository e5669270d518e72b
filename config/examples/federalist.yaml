# Who wrote the disputed Federalist essays? They have no label, so predictions.csv answers.
documents: {path: documents}
labels: {path: labels.csv}
targets:
  label: {kind: class}
split: {column: part}

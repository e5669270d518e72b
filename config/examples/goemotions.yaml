# Reddit comments, each with any of 28 emotions (Demszky and others, ACL 2020).
documents: {path: labels.csv}
targets:
  label: {kind: multilabel}
split: {column: part}

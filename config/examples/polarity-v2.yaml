# Film reviews, positive or negative (Pang and Lee, ACL 2004).
documents: {path: documents}
labels: {path: labels.csv}
targets:
  label: {kind: class}
split: {column: part}

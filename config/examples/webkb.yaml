# University pages of 1997, in seven types (Craven and others, AAAI 1998).
documents: {path: documents}
labels: {path: labels.csv}
targets:
  label: {kind: class}
features: {url_column: url}
split: {column: part, group_column: group}
network: {edges: edges.csv}

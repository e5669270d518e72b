# Abstracts of papers, in seven topics (McCallum and others, 2000).
documents: {path: documents}
labels: {path: labels.csv}
targets:
  label: {kind: class}
split: {column: part}
network: {edges: edges.csv}

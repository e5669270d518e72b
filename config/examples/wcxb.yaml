# Today's web pages, in seven types (Foley, Web Content Extraction Benchmark, 2026).
documents: {path: documents}
labels: {path: labels.csv}
targets:
  label: {kind: class}
features: {url_column: url}
split: {column: part, group_column: group}

# Topics from citations alone, with nine tenths of the labels known (Macskassy and Provost, 2007).
documents: {path: documents}
labels: {path: labels.csv}
targets:
  label: {kind: class, metric: accuracy}
features: {use: [words]}
split: {scheme: cross_validation, folds: 10}
network: {edges: edges.csv}
models: [wvrn]

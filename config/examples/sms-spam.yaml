# Text messages, spam or not (Almeida, Gomez Hidalgo and Yamakami, DocEng 2011).
documents: {path: labels.csv}
labels: {path: labels.csv}
targets:
  label: {kind: class}
split: {column: part}

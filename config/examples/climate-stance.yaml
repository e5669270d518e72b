# News sentences by their stance on global warming, each read by eight coders (Luo, Card and
# Jurafsky, Findings of EMNLP 2020). coders.csv has a row for each sentence and coder.
documents: {path: labels.csv}
labels: {path: coders.csv}
targets:
  label: {combine: dawid_skene}
split: {column: part}

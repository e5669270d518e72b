# Sentences of Bundestag speeches, each read by five coders for four codes of populism (Erhard and
# others). coders.csv has a row for each sentence and coder, and a column for each code.
documents: {path: labels.csv}
labels: {path: coders.csv}
targets:
  label:
    kind: multilabel
    columns: [anti-elitism, people-centrism, left-wing, right-wing]
    combine: any
split: {column: part}

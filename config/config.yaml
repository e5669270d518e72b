# The built-in example: 800 profile pages, each scored from 1 to 5 on two scales.
# For your own data, start a new study with `corpusmill init`.
note: These pages are synthetic. Their scores show how corpusmill works, and are evidence of nothing.

documents:
  path: results/example/pages
labels:
  path: results/example/labels.csv

targets:
  social: {kind: ordinal, classes: [1, 2, 3, 4, 5]}
  promotion: {kind: ordinal, classes: [1, 2, 3, 4, 5]}

features:
  preset: myspace

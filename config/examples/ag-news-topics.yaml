# Four topics of news leads (Zhang, Zhao and LeCun, NeurIPS 2015), found without their labels.
documents: {path: labels.csv}
features: {use: [words]}
topics: {k: 4}
report: brief

"""Topics by scikit-learn's LDA, as a researcher would script them. Prints each text's main one.

usage: python -m benchmarks.lda TABLE K
"""

import sys

import pandas as pd
from sklearn.decomposition import LatentDirichletAllocation
from sklearn.feature_extraction.text import CountVectorizer

if __name__ == "__main__":
    texts = pd.read_csv(sys.argv[1])["text"]
    counts = CountVectorizer(stop_words="english", min_df=2, max_df=0.5).fit_transform(texts)
    model = LatentDirichletAllocation(int(sys.argv[2]), learning_method="online", random_state=0)
    print(*model.fit_transform(counts).argmax(axis=1))

# conda env create --file environment.yml && conda activate corpusmill
name: corpusmill
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.14  # the pinned libraries have ready-made wheels for these
  - pip
  # Snakemake 9 is not on conda-forge, so pip installs it, with everything else that
  # pyproject.toml lists: pandas, pyarrow, scikit-learn, beautifulsoup4, pyyaml and more.
  - pip:
      - --constraint constraints.txt
      - --editable .

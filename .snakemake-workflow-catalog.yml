# How the Snakemake workflow catalog shows this workflow.
usage:
  mandatory-flags:
    desc: Run it in the environment of environment.yml, which holds both Snakemake and corpusmill.
    flags:
  software-stack-deployment:
    conda: true
    apptainer: false
    apptainer+conda: false
  report: true

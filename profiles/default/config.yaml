# Snakemake reads this by itself, from beside the Snakefile.

# The workflow holds a lock that dies with the process, and writes every file atomically,
# so a killed run needs no flags to resume.
nolock: true
rerun-incomplete: true
# Start-up sets aside whatever is not current, by content, so Snakemake need find no other cause.
rerun-triggers: mtime
# A study has too few jobs to repay starting a solver.
scheduler: greedy
# Nor need it hash inputs.
max-checksum-file-size: 0

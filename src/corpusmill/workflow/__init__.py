"""All that ties the library to Snakemake: start-up, the cache, warm jobs and publishing."""

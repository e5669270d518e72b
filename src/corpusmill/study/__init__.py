"""A study on disk: start-up, the stamps that drive reruns, and the cache between steps."""

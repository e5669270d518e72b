"""What a study says beyond its scores: top features, ablation, prevalence, clusters."""

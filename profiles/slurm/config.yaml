# Runs the jobs on a SLURM cluster. docs/cluster.md says how to add your partition and account.
executor: slurm
jobs: 200
# The most cores that one submitted group of jobs asks for.
cores: 2
# Each retry has twice the memory and time.
retries: 2
latency-wait: 60
set-threads:
  - fine_tune=2
  # On one machine these take the idle cores. Here, other jobs of their submission do.
  - select_features=1
  - select_for_pairs=1
  - fit_model=1
  - fit_members=1
  - write_report=1

# Steps of a few seconds share a submission, since each submission waits in the queue.
groups:
  - extract_features=extract
  - list_labelled=prepare
  - aggregate_features=prepare
  - split_documents=prepare
  - scale_features=prepare
  - tabulate_scaled=prepare
  - select_features=prepare
  - select_for_pairs=prepare
  - fit_model=fit
  - fit_members=fit
  - average_encoders=choose
  - stack_models=choose
  - choose_model=choose
  - rank_features=choose
  - refit_members=choose
  - save_model=choose
  - tabulate_coefficients=choose
  - cross_fit_model=choose
  - explain_models=choose
  - find_top_features=choose
  - trace_learning_curve=choose
  - predict_documents=predict
  - check_sampling=finish
  - evaluate_models=finish
  - calibrate_model=finish
  - gather_results=finish
  - estimate_shares=finish
  - suggest_labels=finish
  - measure_agreement=finish
  - write_report=finish
group-components:
  - extract=20
  - blocks=20
  - fit=6
  - predict=20

#!/bin/bash
# Runs a study on Slurm, through any number of time limits and preemptions. See docs/clusters.md.
#
#   sbatch --array=0-15 --gpus-per-task=1 study.sbatch STUDY.toml RESULTS [OPTION OF RUN...]
#
#SBATCH --job-name=approxgap
#SBATCH --time=04:00:00
#SBATCH --ntasks=1
#SBATCH --cpus-per-task=8
#SBATCH --signal=USR1@120
#SBATCH --requeue
#SBATCH --open-mode=append
set -u
approxgap=${APPROXGAP:-approxgap}
study=${1:?give the study, then the results folder}
results=${2:?give the results folder}
shift 2

# In an array, the first task's own id also names the whole array.
job=${SLURM_ARRAY_JOB_ID:-$SLURM_JOB_ID}${SLURM_ARRAY_TASK_ID:+_$SLURM_ARRAY_TASK_ID}

# Some releases of srun do not inherit --cpus-per-task.
srun --cpus-per-task="${SLURM_CPUS_PER_TASK:-1}" "$approxgap" run "$study" --out "$results" --shard auto "$@"
status=$?

case $status in
  0)
    # Each shard has merged all that it found, so the last one leaves the whole report.
    "$approxgap" status "$results"
    ;;
  138 | 143)
    # SIGUSR1 or SIGTERM, with all work saved. A job that was cancelled is no longer running.
    if [ "$(squeue --noheader --jobs="$job" --format=%T)" = RUNNING ]; then scontrol requeue "$job"; fi
    ;;
esac
exit $status

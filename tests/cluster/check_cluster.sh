#!/bin/bash
# Checks examples/study.sbatch on a real Slurm, and mpirun on real Open MPI, against one process.
#
#   tests/cluster/with_slurm.sh tests/cluster/check_cluster.sh build/approxgap
set -euo pipefail
APPROXGAP=$(readlink -f "$1")
export APPROXGAP
script=$(readlink -f "$(dirname "$0")/../../examples/study.sbatch")
place=$(mktemp -d)
trap 'rm -rf "$place"' EXIT
cd "$place"

fail() {
  grep -v -E '^( |$)' ./*.log >&2
  echo "Failed: $1" >&2
  exit 1
}

await() {
  for _ in $(seq 1200); do eval "$1" && return || sleep 0.1; done
  fail "waiting for $1"
}

queue_is_empty() { [ -z "$(squeue --noheader)" ]; }

without_seconds() {
  awk -F, -v OFS=, 'NR == 1 { for (k = 1; k <= NF; k++) if ($k == "seconds") column = k } { $column = ""; print }' "$1/runs.csv"
}

expect_whole() {
  await queue_is_empty
  [ "$(without_seconds "$1")" = "$(without_seconds whole)" ] || fail "$1 differs from one process"
  echo "Passed: $1"
}

submit() {
  local folder=$1
  shift
  sbatch --parsable --cpus-per-task=1 --output="$folder.log" "$@" "$script" study.toml "$folder" --device cpu --checkpoint-every 1
}

half_way() { "$APPROXGAP" status "$1" 2>/dev/null | grep -q -E '^([3-9][0-9])% of the work'; }

# Long enough on any machine for a job to be caught half-way.
for ((steps = 100000, took = 0; took < 8; steps *= 2)); do
  rm -rf whole
  echo "target = {name = 'step', jump = 0.3}
sweep = {dx = 0.004, width = [8, 12], steps = $steps, seeds = 4}" >study.toml
  SECONDS=0
  "$APPROXGAP" run study.toml --out whole --device cpu >whole.log 2>&1
  took=$SECONDS
done

submit preempted --ntasks=2 >/dev/null
await "half_way preempted"
sbatch --partition=urgent --ntasks=4 --output=/dev/null --wrap="sleep 1" >/dev/null
expect_whole preempted
grep -q "PREEMPTION" preempted.log || fail "the job was not preempted"
grep -q "all work saved" preempted.log || fail "the preempted job did not save its work"

# As --signal does before the time limit, to the task whose id also names the array.
job=$(submit signalled --array=1,2,9)
await "half_way signalled"
scancel --signal=USR1 "${job}_9"
expect_whole signalled
[ "$(grep -c -E '^Shard [01]/3' signalled.log) $(grep -c '^Shard 2/3' signalled.log)" = "2 2" ] ||
  fail "not just the signalled task was requeued"

submit stepped --array=2-8:6 --ntasks=2 >/dev/null
expect_whole stepped
[ "$(grep -o '^Shard [0-3]/4' stepped.log | sort -u | wc -l)" = 4 ] || fail "two tasks of two ranks are not four shards"

job=$(submit cancelled)
await "half_way cancelled"
scancel "$job"
await queue_is_empty
"$APPROXGAP" status cancelled | grep -q "0/1 stopped" || fail "a cancelled job must save its work, and stay cancelled"
echo "Passed: cancelled"

mpirun --allow-run-as-root --oversubscribe --mca oob_tcp_if_include lo -n 3 \
  "$APPROXGAP" run study.toml --out mpi --shard auto --device cpu >mpi.log 2>&1 || fail mpirun
grep -q "Shard 2/3" mpi.log || fail "mpirun's ranks took no shards"
expect_whole mpi

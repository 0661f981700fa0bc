#!/bin/bash
# Runs a command beside a Slurm of its own: one node, on loopback, with a key of its own. Needs root.
# Jobs in the partition "urgent" preempt the others.
set -euo pipefail
home=$(mktemp -d)
chmod 755 "$home"
export SLURM_CONF=$home/slurm.conf
host=$(hostname -s)

# shellcheck disable=SC2329
stop() {
  scancel --me 2>/dev/null || true
  for _ in $(seq 100); do [ -n "$(squeue --noheader 2>/dev/null)" ] && sleep 0.2 || break; done
  jobs -p | xargs -r kill
  wait
  rm -rf "$home"
}
trap stop EXIT

# The node claims four CPUs, whatever it has. A requeued job waits out cred_expire.
cat >"$SLURM_CONF" <<CONF
ClusterName=approxgap
SlurmctldHost=$host(127.0.0.1)
SlurmctldPort=16817
SlurmdPort=16818
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket=$home/munge.socket,cred_expire=5
StateSaveLocation=$home/state
SlurmdSpoolDir=$home/spool
SlurmctldPidFile=$home/slurmctld.pid
SlurmdPidFile=$home/slurmd.pid
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
PreemptType=preempt/partition_prio
PreemptMode=REQUEUE
NodeName=$host NodeAddr=127.0.0.1 CPUs=4
PartitionName=usual Nodes=$host Default=YES PriorityTier=1
PartitionName=urgent Nodes=$host PriorityTier=2
CONF
mkdir "$home/state" "$home/spool"
mungekey --create --keyfile="$home/munge.key"
munged --foreground --force --key-file="$home/munge.key" --socket="$home/munge.socket" \
  --pid-file="$home/munged.pid" --seed-file="$home/munged.seed" 2>"$home/munged.log" &
for _ in $(seq 50); do [ -S "$home/munge.socket" ] && break || sleep 0.1; done
slurmctld -D 2>"$home/slurmctld.log" &
slurmd -D 2>"$home/slurmd.log" &

for _ in $(seq 100); do
  if [ "$(sinfo --noheader --format=%T 2>/dev/null)" = idle ]; then
    "$@"
    exit
  fi
  sleep 0.3
done
tail "$home"/*.log >&2
echo "Slurm did not start" >&2
exit 1

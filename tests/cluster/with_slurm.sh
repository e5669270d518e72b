#!/usr/bin/env bash
# Runs a command beside a real one-node SLURM: with_slurm.sh COMMAND...   Needs root, on Debian.
#
# SLURM is installed on overlays in a private mount namespace, and runs in a private network
# namespace with only loopback. So it meets no real cluster, and leaves nothing behind.
set -euo pipefail
cd "$(dirname "$0")/../.."

install() {
    for folder in /etc /usr /var "$PWD/.venv"; do
        layer=$(mktemp -d -p "$SCRATCH")
        mkdir "$layer/upper" "$layer/work"
        mount -t overlay overlay -o "lowerdir=$folder,upperdir=$layer/upper,workdir=$layer/work" "$folder"
    done
    printf '#!/bin/sh\nexit 101\n' >/usr/sbin/policy-rc.d # so that installing starts no service
    chmod +x /usr/sbin/policy-rc.d
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends \
        slurm-wlm munge iproute2 >/dev/null
    .venv/bin/python -m pip install --quiet --constraint constraints.txt --editable '.[slurm]'
}

start() {
    ip link set lo up
    ip address add 127.0.0.2/8 dev lo # with 127.0.0.1 alone, glibc resolves no IPv4 address
    hostname localhost
    mount -t tmpfs tmpfs /run
    mkdir -p /run/munge "$SCRATCH"/{state,spool}
    chown munge /run/munge
    cat >/etc/slurm/slurm.conf <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
StateSaveLocation=$SCRATCH/state
SlurmdSpoolDir=$SCRATCH/spool
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
ReturnToService=2
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2 RealMemory=64000
PartitionName=test Nodes=localhost Default=YES State=UP
END
    setpriv --reuid munge --regid munge --clear-groups munged --force
    slurmctld
    slurmd
    for _ in $(seq 30); do
        [ "$(sinfo --noheader --format %t)" = idle ] && return
        sleep 1
    done
    echo "SLURM did not come up." >&2
    exit 1
}

case "${STAGE:-outside}" in
outside)
    SCRATCH=$(mktemp -d)
    export SCRATCH
    trap 'rmdir "$SCRATCH"' EXIT
    STAGE=mounts unshare --mount "$0" "$@"
    ;;
mounts)
    mount -t tmpfs tmpfs "$SCRATCH"
    install
    # With a process namespace too, the daemons end when the command does.
    STAGE=network unshare --net --uts --pid --fork --mount-proc "$0" "$@"
    ;;
network)
    start
    "$@"
    ;;
esac

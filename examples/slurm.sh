#!/usr/bin/env bash
# sbatch examples/slurm.sh gi-doaenet-pm
# A requeued or resubmitted job goes on from the last finished epoch.
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=4
#SBATCH --gpus-per-node=4
#SBATCH --cpus-per-task=8
#SBATCH --time=24:00:00
#SBATCH --requeue
set -euo pipefail

# SSL_BENCH_DATA and runs/ must lie on a file system that all nodes share.
srun .venv/bin/ssl-bench train "$@" profile=paper \
    machine.nodes="$SLURM_NNODES" machine.devices="$SLURM_NTASKS_PER_NODE"

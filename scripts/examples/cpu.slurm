#!/bin/bash
#SBATCH --job-name=minifr
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=16
#SBATCH --cpus-per-task=8
#SBATCH --exclusive
#SBATCH --time=01:00:00
#SBATCH --signal=USR1@120

# CPU nodes of 128 cores. Add your account, partition and modules, and keep each rank's cores
# within one NUMA domain. On SIGUSR1, two minutes before the limit, miniFR writes a checkpoint.
#
#   sbatch cpu.slurm minifr run mesh.msh case.ini

export OMP_NUM_THREADS=$SLURM_CPUS_PER_TASK OMP_PLACES=cores OMP_PROC_BIND=close
srun --cpus-per-task="$SLURM_CPUS_PER_TASK" --cpu-bind=cores "$@"

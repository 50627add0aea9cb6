#!/bin/bash
#SBATCH --job-name=minifr
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=4
#SBATCH --gpus-per-node=4
#SBATCH --cpus-per-task=8
#SBATCH --exclusive
#SBATCH --time=01:00:00
#SBATCH --signal=USR1@120

# Nodes with four NVIDIA GPUs, and a rank for each. Add your account, partition and modules.
# On SIGUSR1, two minutes before the limit, miniFR writes a checkpoint.
# If your MPI takes device pointers, add: --set backend-cuda.mpi-type=cuda-aware
#
#   sbatch nvidia.slurm minifr run mesh.msh case.ini

# Every rank sees all the node's GPUs and picks one by its local rank.
export OMP_NUM_THREADS=$SLURM_CPUS_PER_TASK
srun --cpus-per-task="$SLURM_CPUS_PER_TASK" --cpu-bind=cores "$@" --backend cuda

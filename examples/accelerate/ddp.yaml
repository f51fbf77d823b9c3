# A whole model on each of one node's eight GPUs: for `train sft` with LoRA, and `train mine`.
compute_environment: LOCAL_MACHINE
distributed_type: MULTI_GPU
mixed_precision: bf16
num_machines: 1
num_processes: 8

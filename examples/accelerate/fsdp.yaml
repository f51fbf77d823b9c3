# One model shared among one node's eight GPUs: for `train harl`, and `train sft --lora-rank 0`.
compute_environment: LOCAL_MACHINE
distributed_type: FSDP
mixed_precision: bf16
num_machines: 1
num_processes: 8
fsdp_config:
  fsdp_version: 2
  fsdp_auto_wrap_policy: TRANSFORMER_BASED_WRAP
  # Name the language model's layer alone. Every GPU must enter each wrapped layer together, and
  # one whose prompts have no picture never enters the vision tower's.
  fsdp_transformer_layer_cls_to_wrap: Qwen2_5_VLDecoderLayer
  fsdp_reshard_after_forward: true
  # This is for checkpoints. The finished model is always saved whole.
  fsdp_state_dict_type: SHARDED_STATE_DICT
  # Every process loads the weights, since each merges the adapter for itself.
  fsdp_cpu_ram_efficient_loading: false

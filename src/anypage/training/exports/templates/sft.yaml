# SFT on one node with eight GPUs. In this folder: llamafactory-cli train sft.yaml
model_name_or_path: ${model}
template: ${template}
stage: sft
do_train: true
finetuning_type: lora
lora_rank: ${lora_rank}
lora_target: all

dataset_dir: .
dataset: anypage
# Longer examples would be cut without a word. No example here can reach this length.
cutoff_len: ${cutoff}
image_max_pixels: ${max_pixels}

# With eight GPUs, these two make a batch of ${batch}.
per_device_train_batch_size: 1
gradient_accumulation_steps: ${accumulation}
learning_rate: ${rate}
# The paper gives no schedule; this is LLaMA-Factory's usual one.
num_train_epochs: ${epochs}
lr_scheduler_type: cosine
warmup_ratio: 0.1
bf16: true
seed: ${seed}

output_dir: adapter
logging_steps: 10
save_steps: ${save_every}
save_total_limit: 2
plot_loss: true
report_to: none

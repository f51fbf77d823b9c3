# Whole weights for HARL and for `--model hf:merged`: llamafactory-cli export merge.yaml
model_name_or_path: ${model}
adapter_name_or_path: adapter
template: ${template}
export_dir: merged

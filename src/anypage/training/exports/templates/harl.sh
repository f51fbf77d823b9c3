#!/usr/bin/env bash
# HARL on one node, with veRL 0.9 or later. Arguments are further Hydra overrides.
# The same Python environment needs anypage and its browser.
set -euo pipefail
cd "$$(dirname "$$0")"

# Each of veRL's reward workers starts a browser of its own.
export ANYPAGE_WORKERS="$${ANYPAGE_WORKERS:-2}"
export RAY_USAGE_STATS_ENABLED=0 VLLM_NO_USAGE_STATS=1 HF_HUB_DISABLE_TELEMETRY=1

exec python3 -m verl.trainer.main_ppo \
    algorithm.adv_estimator=grpo \
    algorithm.use_kl_in_reward=false \
    "data.train_files='$$PWD/train.parquet'" \
    "data.val_files='$$PWD/val.parquet'" \
    data.image_key=images \
    data.seed=${seed} \
    data.train_batch_size=${batch} \
    data.max_prompt_length=${prompt_tokens} \
    data.max_response_length=${max_tokens} \
    data.filter_overlong_prompts=true \
    actor_rollout_ref.model.path=${model} \
    actor_rollout_ref.model.lora_rank=0 \
    actor_rollout_ref.rollout.name=vllm \
    actor_rollout_ref.rollout.n=${rollouts} \
    actor_rollout_ref.actor.optim.lr=${rate} \
    actor_rollout_ref.actor.ppo_mini_batch_size=${batch} \
    actor_rollout_ref.actor.use_dynamic_bsz=true \
    actor_rollout_ref.actor.ppo_max_token_len_per_gpu=${total_tokens} \
    actor_rollout_ref.actor.use_kl_loss=true \
    actor_rollout_ref.actor.kl_loss_coef=${kl} \
    actor_rollout_ref.actor.clip_ratio=${clip} \
    actor_rollout_ref.actor.clip_ratio_low=${clip} \
    actor_rollout_ref.actor.clip_ratio_high=${clip} \
    "reward.custom_reward_function.path='$$PWD/reward.py'" \
    reward.custom_reward_function.name=compute_score \
    +reward.custom_reward_function.reward_kwargs.kind=${reward} \
    +reward.custom_reward_function.reward_kwargs.gamma=${gamma} \
    +reward.custom_reward_function.reward_kwargs.alpha=${alpha} \
    trainer.nnodes=1 \
    trainer.n_gpus_per_node=${gpus} \
    trainer.total_epochs=1 \
    trainer.logger=[console] \
    trainer.save_freq=${save_every} \
    trainer.test_freq=${save_every} \
    "trainer.default_local_dir='$$PWD/checkpoints'" \
    "$$@"

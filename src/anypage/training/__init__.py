"""Fine-tuning: SFT, mining hard cases and HARL, as thin adapters on TRL and PEFT."""

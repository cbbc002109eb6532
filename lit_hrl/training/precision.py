"""Which precision a run uses."""

import torch

from lit_hrl.errors import UsageError

ALIASES = {"32": "32-true", "bf16": "bf16-mixed", "16": "16-mixed"}
AUTOCAST = {"32-true": None, "bf16-mixed": torch.bfloat16, "16-mixed": torch.float16}


def choose_precision(asked: str | int | None, accelerator: str) -> str:
    """The precision asked for or, by default, bf16 where the hardware has it. Emulated bf16 is slower than fp32."""
    on_gpu = accelerator in ("auto", "gpu", "cuda") and torch.cuda.is_available()
    if asked is None:
        if on_gpu:
            native = torch.cuda.is_bf16_supported(including_emulation=False)
        else:
            on_cpu = accelerator == "cpu" or not torch.backends.mps.is_available()
            native = on_cpu and (torch.cpu._is_avx512_bf16_supported() or torch.cpu._is_amx_tile_supported())
        return "bf16-mixed" if native else "32-true"
    precision = ALIASES.get(str(asked), str(asked))
    if precision not in AUTOCAST or (precision == "16-mixed" and not on_gpu):
        raise UsageError(
            f"--trainer.precision {asked} is not supported here. Use 32-true, bf16-mixed or, on a GPU, 16-mixed."
        )
    return precision

"""Loads a causal model in the form in which its device runs it fastest."""

from typing import Any

import torch
import transformers


def best_device() -> str:
    accelerator = torch.accelerator.current_accelerator(check_available=True)
    return accelerator.type if accelerator else "cpu"


def load_network(source: str, device: str) -> Any:
    return fit_to_device(read_network(source), device)


def read_network(source: str) -> Any:
    """Frozen, with its weights as the checkpoint has them."""
    network = transformers.AutoModelForCausalLM.from_pretrained(source, dtype="auto", trust_remote_code=False)
    return network.eval().requires_grad_(False)


def fit_to_device(network: Any, device: str, *, differentiable: bool = False) -> Any:
    """On a GPU, the checkpoint's own precision. On a CPU, arithmetic in 32 bits, since most have none in 16."""
    if device != "cpu":
        return network.to(device)
    if network.dtype.itemsize == 2 and "fbgemm" in torch.backends.quantized.supported_engines:
        for name, module in list(network.named_modules()):
            if type(module) is torch.nn.Linear:
                network.set_submodule(name, (_DifferentiableLinear if differentiable else _PackedLinear)(module))
    return network.float()


class _PackedLinear(torch.nn.Module):  # type: ignore[misc]
    """Keeps a 16-bit checkpoint's weights in 16 bits, and widens them in the processor's registers.

    Every step of sampling reads all the weights to serve a few rows, so it is bound by memory, not arithmetic.
    """

    def __init__(self, linear: Any) -> None:
        super().__init__()
        self.bias = linear.bias
        bias = None if linear.bias is None else linear.bias.float()
        self._packed = torch.ops.quantized.linear_prepack_fp16(linear.weight.float(), bias)

    @property
    def weight(self) -> Any:
        """For the few architectures that reach past `forward`."""
        return torch.ops.quantized.linear_unpack_fp16(self._packed)[0]

    def forward(self, hidden: Any) -> Any:
        return torch.ops.quantized.linear_dynamic_fp16(hidden, self._packed)


class _DifferentiableLinear(_PackedLinear):
    """Passes a gradient back to its input, by a second packed copy that is transposed."""

    def __init__(self, linear: Any) -> None:
        super().__init__(linear)
        self._transposed = torch.ops.quantized.linear_prepack_fp16(linear.weight.T.float().contiguous(), None)

    def forward(self, hidden: Any) -> Any:
        return _PackedProduct.apply(hidden, self._packed, self._transposed)


class _PackedProduct(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(context: Any, hidden: Any, packed: Any, transposed: Any) -> Any:
        context.transposed = transposed
        return torch.ops.quantized.linear_dynamic_fp16(hidden, packed)

    @staticmethod
    def backward(context: Any, gradient: Any) -> tuple[Any, None, None]:
        return torch.ops.quantized.linear_dynamic_fp16(gradient, context.transposed), None, None

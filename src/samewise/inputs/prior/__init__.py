"""What real inputs are probably like, where nothing says what they may be like.

If every example is positive, a negative number may be a bug's hiding place, or may be nonsense. So such inputs are
tried, but less often, and programs that differ only on them are held less to account.
"""

from samewise.inputs.prior.reading import Prior, chance, read_prior
from samewise.inputs.prior.traits import Trait

__all__ = ["Prior", "Trait", "chance", "read_prior"]

"""What every sweep over models has in common: three losses for each model, and two opinions on which is best."""

from dataclasses import dataclass
from functools import cached_property

from pgm_core.arrays import Floats, first_best
from pgm_core.evaluation.divergence import kl_from_risk
from pgm_core.records import Columns, Nats, Record


@dataclass(frozen=True, eq=False, kw_only=True)
class LossCurve(Record):
    """Losses in nats per row, one for each step of the sweep."""

    entropy: float
    train_log_loss: Floats
    validation_log_loss: Floats
    true_log_loss: Floats

    @cached_property
    def kl(self) -> Floats:
        return kl_from_risk(self.true_log_loss, self.entropy)

    @cached_property
    def best_by_validation(self) -> int:
        """The step that a practitioner would pick. Of equal models, the first."""
        return first_best(-self.validation_log_loss)

    @cached_property
    def best_by_truth(self) -> int:
        """The step nearest the truth, which only a simulation can know."""
        return first_best(-self.true_log_loss)

    def losses(self) -> Columns:
        names = ("train_log_loss", "validation_log_loss", "true_log_loss", "kl")
        return {name: Nats(getattr(self, name)) for name in names}

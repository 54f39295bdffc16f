"""The one idea: a truth and a data set answer the same question.

*What is the joint table of these few variables?* A network answers by exact inference, a data set by
counting. Fitting and losses are written once against that question, so training loss, validation loss and
exact risk are one function on three sources. Either kind of source has:

    variables, states
    n_rows                how many rows it is worth; a truth is worth infinitely many
    marginal(variables)   the joint probabilities of those variables, one axis each
    with_states(states)   the same distribution, with these states matched by name and listed in this order
"""

from pgm_core.models.dataset import Dataset
from pgm_core.models.network import Network

Source = Dataset | Network

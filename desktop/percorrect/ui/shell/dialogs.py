"""The dialogs that stay open beside the window and follow the document."""

from percorrect.ui.panels.chains import ChainsDialog
from percorrect.ui.panels.harm import HarmDialog
from percorrect.ui.panels.mix import MixDialog
from percorrect.ui.panels.prices import PricesDialog

Dialog = PricesDialog | ChainsDialog | HarmDialog | MixDialog
DIALOGS: dict[str, type[Dialog]] = {
    "prices": PricesDialog,
    "chains": ChainsDialog,
    "harm": HarmDialog,
    "mix": MixDialog,
}

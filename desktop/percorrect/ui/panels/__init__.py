"""The parts of the window that show and change the buyer's side of the sum."""

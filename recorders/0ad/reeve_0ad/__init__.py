"""The launcher: it starts 0 A.D. with Reeve's mod, steps it, and passes its lines on."""

"""The models of forms: their fields, values and hotkeys. `modals/form.py` shows any of them."""

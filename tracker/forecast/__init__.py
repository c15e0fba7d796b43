"""The forecast, and tuning by it. Import these only when used: numpy loads slowly."""

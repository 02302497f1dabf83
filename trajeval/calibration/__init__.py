"""Measuring an evaluator against labels, or against errors planted in good runs."""

from trajeval.calibration.calibrate import calibrate
from trajeval.calibration.plants import Plant, plant_errors
from trajeval.calibration.table import Calibration

__all__ = ["Calibration", "Plant", "calibrate", "plant_errors"]

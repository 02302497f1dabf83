"""The only code that talks to a model. Importing it loads no provider's library."""

from trajeval.judge.check import Checked, check
from trajeval.judge.client import Dialogue
from trajeval.judge.draft import draft
from trajeval.judge.inquiry import Inquiry
from trajeval.judge.recipe import Recipe, load_recipe, shipped_recipes
from trajeval.judge.reply import JudgeError

__all__ = ["Checked", "Dialogue", "Inquiry", "JudgeError", "Recipe", "check", "draft", "load_recipe", "shipped_recipes"]

"""Drawing a scene, and rendering it."""

from data_modules.scenes.dataset import SceneSet
from data_modules.scenes.settings import SceneSettings

__all__ = ["SceneSet", "SceneSettings"]

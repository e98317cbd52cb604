import pytest
from PySide6.QtCore import QSettings


@pytest.fixture
def script(tmp_path):
    path = tmp_path / "Données 2027" / "stock_levels.py"
    path.parent.mkdir()
    path.write_text("print('counted')")
    return path


@pytest.fixture
def login_offered(window, home):
    """As it is for anyone who has saved a schedule before."""
    memory = QSettings(str(home.folder / "window.ini"), QSettings.Format.IniFormat)
    memory.setValue("login_offered", True)

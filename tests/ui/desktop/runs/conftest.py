import pytest


@pytest.fixture
def page(window):
    window.show_page("runs")
    return window.page("runs")

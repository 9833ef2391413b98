import pytest


@pytest.fixture(params=["y", "z"])
def up(request):
    return request.param

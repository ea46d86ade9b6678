import shutil

import pytest

import spliceql
from tests.project.faults import small_project, use_samples, write_inputs


@pytest.fixture(scope="session")
def small_inputs(once):
    return once("small inputs", write_inputs)


@pytest.fixture
def small(once, small_inputs, tmp_path):
    """A refreshed project of two samples, this test's own copy."""

    def build(folder):
        project = small_project(folder, small_inputs)
        use_samples(project, "adipose", "brain")
        project.refresh()

    return spliceql.open(shutil.copytree(once("small", build), tmp_path / "small"))

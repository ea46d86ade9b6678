import pytest

import spliceql
from tests.features import naive
from tests.features.world import World, records

RELATIONS = (
    "exon_features",
    "motif_hits",
    "motif_scores",
    "motif_profiles",
    "conservation_profiles",
)


@pytest.fixture(scope="session")
def world():
    return World.random()


@pytest.fixture(scope="session")
def project(world, once):
    return spliceql.open(once("features", lambda at: world.project(at, *RELATIONS)) / "project")


@pytest.fixture(scope="session")
def motifs(project):
    return records(project, "from motifs")


@pytest.fixture(scope="session")
def constitutive(world, project):
    return [world.exons[row["exon_id"]] for row in records(project, "from constitutive_exons")]


@pytest.fixture(scope="session")
def contrast(constitutive, motifs):
    return naive.contrast(constitutive, motifs)


@pytest.fixture(scope="session")
def means(world):
    return naive.kind_means(world.exons.values())

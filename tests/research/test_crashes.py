from tests.support.crashes import crash


def test_a_killed_run_resumes_and_loses_nothing():
    assert crash(kills=4, seed=7).total() == 4

def test_the_examples_are_put_on_the_map(demo):
    mentions = demo.table("mentions")
    bergen = mentions[mentions.text == "Bergen"]
    assert set(bergen.country) == {"NO"}
    assert len(demo.table("documents")) == 6


def test_a_night_with_nothing_new_publishes_nothing(demo, demo_dir, run_job, repository):
    assert run_job(repository / "examples" / "corpus", demo_dir) == demo
    assert [run.name for run in (demo_dir / "runs").iterdir()] == [demo.run_id]

def test_the_examples_are_put_on_the_map(demo):
    mentions = demo.table("mentions")
    bergen = mentions[mentions.text == "Bergen"]
    assert set(bergen.country) == {"NO"}
    assert len(demo.table("documents")) == 6

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pytest

from toposcope.resolver.loglinear import LogLinear
from toposcope.resolver.shards import PREVIOUS
from toposcope.sampler.decoding import decode
from toposcope.sampler.local import build_shards, embedded_candidates, fit_locally
from toposcope.sampler.settings import ModelSettings
from toposcope.sphere import distance_km

GUELPH, ARUSHA = 5967629, 161325


def km(mention, lat, lon):
    return distance_km(mention.lat, mention.lon, lat, lon)


@pytest.mark.parametrize(
    ("text", "name", "lat", "lon", "within"),
    [
        ("A mill burnt down at [Moscow], [ID].", "Moscow", 46.73, -117.0, 30),
        ("[ROME], [N.Y.] -- The canal reopened.", "ROME", 43.21, -75.46, 30),
        ("Orders came from [Florence] [S. C.] by wire.", "Florence", 34.2, -79.76, 30),
        ("[Montana] raised its fuel tax.", "Montana", 47, -110, 200),
        ("The [Peruvians] and [Latvian] envoys met.", "Latvian", 57, 25, 150),
        ("The [Peruvians] met.", "Peruvians", -10, -75, 300),
        ("We saw [Zurich] and [Malmoe].", "Malmoe", 55.6, 13, 30),
        ("[Mexico's] harvest failed.", "Mexico's", 23, -102, 300),
        ("He served in [Siam] and [Abyssinia].", "Abyssinia", 9, 39, 300),
        ("We climbed [Mt. Shasta] and [the Matterhorn].", "the Matterhorn", 45.98, 7.66, 20),
        ("From [Delhi] and [Agra] we rode to [Mooradabad].", "Mooradabad", 28.84, 78.78, 30),
        ("Trains ran from [Leeds] to [Hudderstield].", "Hudderstield", 53.65, -1.78, 20),
        ("The road joins [Perth], [Dundee] and [Stirling].", "Perth", 56.4, -3.43, 30),
        ("Ships left [Boston], [New York] and [Baltimore].", "Boston", 42.36, -71.06, 30),
        ("It passed in [Georgia], [Alabama] and [Florida].", "Georgia", 33, -83.5, 200),
        ("It passed in [Georgia], [Armenia] and [Turkey].", "Georgia", 42, 43.5, 200),
        ("[Lima] is a city in [Allen County], [Ohio].", "Lima", 40.74, -84.1, 30),
        ("The sheriff of [Cook Co.] came from [Chicago].", "Cook Co.", 41.85, -87.8, 40),
    ],
)
def test_names_resolve_as_a_reader_takes_them(model_tables, text, name, lat, lon, within):
    mention = model_tables([text])["mentions"].set_index("text").loc[name]
    assert mention.resolved_to == "place"
    assert km(mention, lat, lon) < within


def test_a_qualified_name_keeps_its_meaning_until_it_is_qualified_anew(model_tables):
    text = "[Albany], [Georgia] is hot. [Albany] is flat. [Albany], [Oregon] is wet. [Albany]!"
    mentions = model_tables([text])["mentions"].query("text == 'Albany'")
    assert mentions.lat.round().tolist() == [32, 32, 45, 45]


def test_a_place_that_the_gazetteer_lacks_is_put_in_its_region(model_tables):
    text = "From [Moshi] we drove by [Arusha] to [Monduli] and [Babati]."
    mention = model_tables([text], without=[ARUSHA])["mentions"].iloc[1]
    assert km(mention, -3.37, 36.68) < 161
    text = "The bus calls at [Kitchener], [Guelph], [Brantford] and [Oakville]."
    mention = model_tables([text], without=[GUELPH])["mentions"].iloc[1]
    assert mention.resolved_to == "region"
    assert mention[["place_id", "name"]].isna().all()
    assert km(mention, 43.55, -80.25) < 100


def test_a_far_namesake_does_not_stand_in_for_a_missing_village(model_tables):
    mention = model_tables(["They farmed near [Gloucester], [Nebraska]."])["mentions"].iloc[0]
    assert mention.resolved_to == "region"
    assert km(mention, 41.5, -99.5) < 200


def test_an_unknown_name_alone_has_no_coordinates(model_tables):
    mention = model_tables(["We reached [Xqzzt] by dusk."])["mentions"].iloc[0]
    assert (mention.resolved_to, mention.confidence) == ("none", 0)
    assert mention[["lat", "lon", "cell"]].isna().all()


def test_an_archive_learns_its_own_town(model_tables):
    news = "The council of [Springfield] met at Quillfeather hall, Alderman Thistlewood presiding."
    archive = [f"{news} Some came from [Holyoke], [Chicopee] and [Westfield]."] * 8
    elsewhere = ["Rain fell on [Fresno], [Tucson] and [Omaha], spoiling melons."] * 20
    assert model_tables([news])["mentions"].lon[0] < -80
    assert km(model_tables([news, *archive, *elsewhere])["mentions"].iloc[0], 42.1, -72.59) < 20


def test_doubt_shows_in_the_confidence_and_the_runners_up(model_tables):
    tables = model_tables(["She was born in [Clinton].", "She was born in [Tokyo]."])
    doubtful, sure = tables["mentions"].itertuples()
    assert doubtful.confidence < 0.6 < 0.9 < sure.confidence
    others = tables["runners_up"].query("doc_id == '0000'").sort_values("rank")
    assert others["rank"].tolist() == [1, 2, 3]
    assert others.probability.is_monotonic_decreasing
    assert doubtful.place_id not in set(others.place_id)


def test_a_foreign_name_means_the_city_and_not_its_province(model_tables):
    mentions = model_tables(["Von [Venedig] nach [Neapel] und [Mailand]."])["mentions"]
    assert mentions.name.tolist() == ["Venice", "Naples", "Milan"]


def test_last_nights_answer_holds_unless_another_is_clearly_likelier(tagged_of):
    tagged = tagged_of(["She was born in [Clinton].", "She was born in [Paris]."])

    def answers(held):
        rows = tagged.append_column(PREVIOUS, [pa.array(held, pa.list_(pa.int64()))])
        (shard,) = build_shards(rows, ModelSettings())
        (chain,), problem, fit = fit_locally([shard], embedded_candidates([shard]), ModelSettings())
        return {name: t.to_pandas() for name, t in decode(chain, problem, fit.report).items()}

    first = answers([None, None])
    second_clinton, texas = first["runners_up"].sort_values("rank").place_id.iloc[0], 4717560
    held = answers([[second_clinton], [texas]])["mentions"]
    assert held.place_id.tolist() == [second_clinton, first["mentions"].place_id[1]]
    assert held.confidence[0] < 0.5
    assert answers([None, [None]])["mentions"].equals(first["mentions"])


def test_another_resolver_can_be_put_in(tagged_of):
    class LeastProminent(LogLinear):
        def weigh(self, choices):
            probability = np.zeros(len(choices.group))
            probability[choices.groups.bounds[1:] - 1] = 1
            return replace(super().weigh(choices), probability=probability)

    shards = build_shards(tagged_of(["She was born in [Paris]."]), ModelSettings())
    candidates = embedded_candidates(shards)
    (chain,), problem, fit = fit_locally(shards, candidates, ModelSettings(), LeastProminent())
    mentions = decode(chain, problem, fit.report)["mentions"]
    assert mentions["place_id"][0] == candidates.table["place_id"][-1]

"""The city analysis, stage by stage."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path

import numpy as np

from toposcope.cities import tables
from toposcope.cities.choosing import choose_cities, describe_choice, usable, without_repeats
from toposcope.cities.city import OTHER_CITIES, City, Listed, kept, left_out, require_enough
from toposcope.cities.comparison import Comparison, compare
from toposcope.cities.distances import cosine_distances, great_circles, log_ratios, logarithms
from toposcope.cities.given import tables as vector_tables
from toposcope.cities.given.word_files import read_word_file
from toposcope.cities.maps import recover_maps
from toposcope.cities.publishing import publish
from toposcope.cities.report.page import city_report
from toposcope.cities.results import city_results, city_sentence
from toposcope.cities.settings import CitiesSettings, StatisticsSettings
from toposcope.cities.workers import chosen_engine, workers
from toposcope.core.arrays import Floats
from toposcope.core.errors import InputError
from toposcope.core.progress import Progress
from toposcope.stats.arguments import Mapper
from toposcope.stats.matrices import relation
from toposcope.store.reading import Run, open_run
from toposcope.store.runs import new_run


def analyse_cities(out: str | Path, settings: CitiesSettings, progress: Progress) -> Run:
    """Measure how well vectors encode the distances between cities, and publish it in `out`."""
    statistics = settings.statistics
    engine = chosen_engine(statistics.engine, settings.spark)  # Before training starts a session.
    with new_run(out, job="cities") as draft, ExitStack() as started:
        with progress.stage("vectors"):
            listed, noise, choice = _find_vectors(settings, started)
            cities, dropped = kept(listed), left_out(listed)
            require_enough(len(cities), dropped, "cities", OTHER_CITIES)
        with progress.stage("statistics"):
            lat, lon = np.array([(city.lat, city.lon) for city in cities]).T
            semantic = cosine_distances(np.array([city.vector for city in cities]))
            x, control = relation("semantic distance", semantic), _control(cities, settings)
            y = relation("great-circle distance", logarithms(great_circles(lat, lon))).values
            mapper = started.enter_context(workers(engine, settings.spark))
            comparison = compare(x, y, control, statistics, mapper)
            baseline = _baseline(cities, noise, y, statistics, mapper)
            del y, control  # Each is 400 MB for 10,000 cities.
            maps = recover_maps(lat, lon, semantic, comparison, statistics, mapper)
        with progress.stage("report"):
            km = great_circles(lat, lon)
            results = city_results(comparison, settings.cities.control, maps, baseline)
            sentence = city_sentence(comparison, baseline)
            tests = (
                comparison.tests
                | maps.fits
                | ({"baseline_r": baseline.tests["r"]} if baseline else {})
            )
            nulls = {name: test.null for name, test in tests.items()}
            found = tables.statistics_tables(results, nulls, comparison.fit, dropped) | {
                tables.CITIES.name: tables.cities_table(cities, maps),
                tables.DISTANCES.name: tables.pairs_table(tables.DISTANCES, semantic, km),
            }
            report = city_report(
                sentence,
                results,
                listed,
                choice,
                semantic,
                km,
                comparison,
                baseline,
                maps,
                settings.vectors,
            )
            manifest = {
                "settings": asdict(settings),
                "seed": statistics.seed,
                "sentence": sentence,
                "counts": {"cities": len(cities), "left_out": len(dropped)},
                "seconds": progress.seconds,
            }
            return publish(draft, found, report, manifest)


def _find_vectors(
    settings: CitiesSettings, started: ExitStack
) -> tuple[list[Listed], dict[int, Floats], str]:
    """The cities with their vectors, any from shuffled text by place, and how they were chosen."""
    vectors = settings.vectors
    noise: dict[int, Floats] = {}
    corpus = _open_corpus(vectors.corpus) if vectors.corpus else None
    choice = describe_choice(settings.cities, vectors.corpus, vectors.min_mentions)

    def chosen() -> list[Listed]:
        return without_repeats(choose_cities(settings.cities, corpus, vectors.min_mentions))

    if vectors.trained and corpus:
        from toposcope.cities.trained.stage import train_vectors
        from toposcope.cities.trained.word2vec import JVM_PROPERTIES
        from toposcope.spark.session import spark_session

        properties = JVM_PROPERTIES if vectors.trained == "word2vec" else {}
        listed, spark = chosen(), started.enter_context(spark_session(settings.spark, properties))
        listed, noise = train_vectors(spark, corpus, listed, vectors, settings.statistics.seed)
    elif vector_tables.is_table(vectors.source):
        table = vector_tables.read_vector_table(vectors.source)
        if vector_tables.says_where(table) and not (settings.cities.is_chosen or corpus):
            listed = without_repeats(vector_tables.own_cities(table))
            choice = f"These are the rows of the table {Path(vectors.source).name}."
        else:
            listed = vector_tables.with_vectors(table, chosen(), vectors.average_words)
    else:
        listed = read_word_file(vectors.source, chosen(), vectors.average_words)
    return usable(listed), noise, choice


def _open_corpus(directory: str) -> Run:
    corpus = open_run(directory)
    if "documents" not in corpus.tables:
        raise InputError(f"{directory} holds no corpus; --from needs what `toposcope run` wrote")
    return corpus


def _control(cities: Sequence[City], settings: CitiesSettings) -> Floats | None:
    name = settings.cities.control
    if name == "none":
        return None
    amounts = np.array([getattr(city, name) for city in cities], float)
    if amounts.min() <= 0:
        raise InputError(
            f"the control needs each city's {name}, and {cities[int(amounts.argmin())].full_name} "
            f"has none; give it in a column called {name}"
        )
    return relation(f"the ratio in {name}", log_ratios(amounts)).values


def _baseline(
    cities: Sequence[City],
    noise: dict[int, Floats],
    log_km: Floats,
    settings: StatisticsSettings,
    mapper: Mapper,
) -> Comparison | None:
    """The same analysis of the vectors from shuffled text, for the cities that have one."""
    if not noise:
        return None
    vectors = np.array([noise[city.place_id] for city in cities])
    has = np.flatnonzero(vectors.any(axis=1))
    require_enough(len(has), [], "cities in the shuffled text")
    x = relation("semantic distance in the shuffled text", cosine_distances(vectors[has]))
    return compare(x, log_km[np.ix_(has, has)], None, settings, mapper)

"""Bringing the JSON of an older document to the current version. The input is never changed."""

from lrviz.core.errors import MAX_FEATURE
from lrviz.core.scaling import Summary
from lrviz.io.json_files import Json, Migrations, member, numbers


def _to_version_3(whole: Json) -> Json:
    """Keep the test set, and keep the scaling where automatic standardising now differs."""
    X = numbers(whole.get("points"), "features", (-1, -1), MAX_FEATURE).T
    has_offset = whole.get("original_checksum") is not None and Summary.of(X).is_off_centre.any()

    def migrated_run(run: Json) -> Json:
        segments = []
        for segment in member(run, "segments", list):
            settings = {"class_weight": None, **member(segment, "settings", dict), "split": "even"}
            was_scaled, has_bias = run.get("scaler") is not None, settings.get("bias")
            would_differ = not has_bias if was_scaled else has_bias and has_offset
            if would_differ and settings.get("standardize") is None:
                settings["standardize"] = was_scaled
            segments.append(segment | {"settings": settings})
        return run | {"segments": segments}

    return whole | {"runs": [migrated_run(run) for run in member(whole, "runs", list)]}


MIGRATIONS: Migrations = ((3, _to_version_3),)

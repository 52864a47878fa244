"""What a run says when it ends."""

from dataclasses import dataclass

from toposcope.store.reading import Run


@dataclass(frozen=True)
class Summary:
    run: Run

    def __str__(self) -> str:
        manifest = self.run.manifest
        counts = ", ".join(f"{count:,} {name}" for name, count in manifest["counts"].items())
        top = ", ".join(f"{name} ({count:,})" for name, count in manifest["top_places"])
        lines = [
            f"Published run {self.run.run_id} in {sum(manifest['seconds'].values()):.1f} s",
            f"  counts      {counts}",
            f"  top places  {top or 'none'}",
            f"  tables      {self.run.folder}",
        ]
        return "\n".join(lines)

"""The names by which one finding is recognised in other runs. See "Fingerprints" in docs/reports.md."""

from dataclasses import dataclass

from .records import Fingerprinted


@dataclass(slots=True)
class Fingerprints:
    current: str
    version: int
    of_text: tuple[str, ...]  # empty where the sources could not be read
    previous: tuple[str, ...]  # those of release 0.1.0: one for each allocation site that it kept apart

    @classmethod
    def of(cls, record: Fingerprinted) -> "Fingerprints":
        """Of a record, or of a baseline's entry."""
        of_text, previous = record.get("text_fingerprints", ()), record.get("previous_fingerprints", ())
        return cls(record["fingerprint"], record.get("fingerprint_version", 1), tuple(of_text), tuple(previous))

    def add(self, record: Fingerprinted) -> None:
        """Takes in another record of the same finding, which may be of another allocation site."""
        self.of_text = self.of_text or tuple(record.get("text_fingerprints", ()))
        self.previous += tuple(old for old in record.get("previous_fingerprints", ()) if old not in self.previous)

    def as_keys(self) -> Fingerprinted:
        if self.version == 1:
            return {"fingerprint": self.current}
        return {
            "fingerprint": self.current,
            "fingerprint_version": self.version,
            "text_fingerprints": list(self.of_text),
            "previous_fingerprints": sorted(self.previous),
        }

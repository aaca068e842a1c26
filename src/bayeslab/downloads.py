"""Fetches the full data sets into the cache."""

import os
from collections.abc import Callable
from contextlib import suppress
from io import BytesIO
from tempfile import TemporaryFile

from pooch import HTTPDownloader
from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn

from bayeslab import datasets
from bayeslab.datasets import DAMAGE, MNIST, SIZE_LIMIT, SMS, DataUnavailable, FullSet

TIMEOUT = 8  # seconds of silence from the server


def download_all() -> None:
    """Fetch each set that is missing or damaged. One that fails does not stop the other."""
    failures = []
    for wanted, variable, unpack in [
        (SMS, "BAYESLAB_SMS_URL", _unpack_sms),
        (MNIST, "BAYESLAB_MNIST_URL", _unpack_mnist),
    ]:
        try:
            _download(wanted, os.environ.get(variable) or wanted.url, unpack)
        except DataUnavailable as failure:
            failures.append(f"{failure}\nTry again, or {wanted.advice()}")
    if failures:
        raise DataUnavailable("\n\n".join(failures))


def _download(wanted: FullSet, url: str, unpack: Callable[[bytes], bytes]) -> None:
    with suppress(DataUnavailable):
        wanted.read()
        print(f"{wanted.title} is already in {wanted.path}")
        return
    folder = wanted.path.parent
    try:
        # Learn that the cache is read-only before the download, not after it.
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
        wanted.save(_checked_content(wanted, url, unpack))
    except OSError as error:
        raise DataUnavailable(
            f"Cannot write {wanted.path} ({error.strerror}). BAYESLAB_DATA can name another folder."
        ) from None
    print(f"{wanted.title} is checked and saved in {wanted.path}")


def _checked_content(wanted: FullSet, url: str, unpack: Callable[[bytes], bytes]) -> bytes:
    received = BytesIO()
    try:
        with Progress(TextColumn(wanted.file), BarColumn(), DownloadColumn()) as bar:
            download = HTTPDownloader(_BoundedProgress(bar), chunk_size=2**14, timeout=TIMEOUT)
            download(url, received, None)
    except (OSError, ValueError) as error:
        raise DataUnavailable(f"Cannot download {url} ({error}).") from None
    try:
        return unpack(received.getvalue())
    except DAMAGE as error:
        raise DataUnavailable(f"{url} sent the wrong file ({error}). It was not kept.") from None


class _BoundedProgress:
    """What Pooch asks of a progress bar. It also stops a download that is too large."""

    def __init__(self, bar: Progress) -> None:
        self.total = self._done = 0
        self._bar, self._task = bar, bar.add_task("")

    def update(self, size: int) -> None:
        self._done += size
        if max(self.total, self._done) > SIZE_LIMIT:
            raise ValueError("it is larger than the size limit")
        self._bar.update(self._task, completed=self._done, total=self.total or None)

    def reset(self) -> None:
        self.total, self._done = self.total or self._done, 0

    def close(self) -> None:
        self._bar.update(self._task, completed=self.total)


def _unpack_sms(received: bytes) -> bytes:
    with datasets.open_zip(received) as archive:
        content = archive.read(SMS.file)
    SMS.parse(content)
    return content


def _unpack_mnist(received: bytes) -> bytes:
    return datasets.pack_digits(*MNIST.parse(received))

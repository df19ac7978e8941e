"""Files from more than one of Windows' drives."""

import shutil
import sys
import tempfile
from pathlib import Path, PureWindowsPath

import pytest

from percorrect.loading import files
from percorrect.loading.folders import below_common_folder


@pytest.mark.parametrize(
    ("paths", "names"),
    [
        ([r"C:\runs\a\log.csv", r"c:\runs\b\log.csv"], ["a/log.csv", "b/log.csv"]),
        ([r"C:\runs\a.csv", r"D:\old\runs\b.csv"], ["a.csv", "b.csv"]),
        ([r"C:\runs\a\log.csv", r"D:\c.csv", r"C:\runs\b\log.csv"], ["a/log.csv", "c.csv", "b/log.csv"]),
        ([r"C:\runs\log.csv", r"\\server\team\log.csv"], ["C/log.csv", "server team/log.csv"]),
    ],
)
def test_each_file_has_a_short_name_of_its_own(paths, names):
    assert [name.as_posix() for name in below_common_folder(list(map(PureWindowsPath, paths)))[1]] == names


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows has drives")
def test_files_on_two_drives_open_together():
    first, second = Path(tempfile.mkdtemp()), Path(tempfile.mkdtemp(dir=Path(__file__).parent))
    try:
        if first.drive == second.drive:
            pytest.skip("the checkout is on the same drive as the temporary folder")
        for folder, model in ((first, "a"), (second, "b")):
            (folder / f"{model}.csv").write_text(f"model,task_id,passed,cost\n{model},t1,1,1\n{model},t2,0,1\n")
        document = files.open_paths([first / "a.csv", second / "b.csv"])
        assert [file.name for source in document.sources for file in source.files] == ["a.csv", "b.csv"]
        assert document.row_count == 4
    finally:
        shutil.rmtree(first)
        shutil.rmtree(second)

"""What is no file of GC data neither hangs `report` nor hides the files beside it."""

import os
import shutil

import pytest

from harness import ROOT, as_user, execute, gcmeter, report, sample, warnings

RECORDED = ROOT / "tests/data/formats/recorder-1.jfr"


def test_a_folder_stands_for_its_regular_files(tmp_path):
    shutil.copy(RECORDED, tmp_path)
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "zeros").symlink_to("/dev/zero")
    assert report(tmp_path)["pauses"]["count"] == 19


def test_a_device_is_refused():
    with open("/dev/zero") as zeros:
        for result in (gcmeter("report", "/dev/zero"), gcmeter("report", "-", stdin=zeros)):
            assert result.returncode == 2 and "it is a device" in result.stderr


def test_a_folder_that_may_not_be_read_is_called_that(public):
    folder = public / "closed"
    folder.mkdir(mode=0)
    result = execute([*(as_user(65534) if os.geteuid() == 0 else []), public / "gcmeter", "report", folder])
    folder.rmdir()
    assert result.returncode == 2 and "cannot be read: Permission denied" in result.stderr


@pytest.mark.parametrize("size", [40, 3000])
def test_one_cut_recording_leaves_the_others_readable(tmp_path, size):
    whole = sample("jdk25-g1.jfr")
    (tmp_path / "whole.jfr").write_bytes(whole)
    (tmp_path / "cut.jfr").write_bytes(sample("jdk8-g1.jfr")[:size])
    profile = report(tmp_path)
    assert profile["pauses"]["count"] == report(tmp_path / "whole.jfr")["pauses"]["count"]
    assert "cut.jfr" in warnings(profile)["file_damaged"]
    assert "cut or damaged recording" in gcmeter("report", tmp_path / "cut.jfr").stderr

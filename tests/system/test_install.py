import os
import subprocess
import sys
import sysconfig

from builders import ROOT


def test_a_built_wheel_reads_a_video_outside_the_checkout_with_no_network(data, tmp_path):
    subprocess.run([sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", tmp_path, ROOT], check=True)
    assert (tmp_path / "signbox/tracking/weights/LICENSE").is_file()
    # -S leaves out the editable install, so only the wheel's copy and its dependencies can be found.
    program = "import sys, signbox.cli; signbox.cli.main(); print(signbox.__file__, 'jax' in sys.modules)"
    command = ["unshare", "-rn", sys.executable, "-S", "-c", program, "read", data / "asl-spelling/letters/L_3.mp4"]
    environment = os.environ | {"PYTHONPATH": f"{tmp_path}:{sysconfig.get_path('purelib')}"}
    result = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=True)
    assert result.stdout == f"ล\n{tmp_path}/signbox/__init__.py False\n"

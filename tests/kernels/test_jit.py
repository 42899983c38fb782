import os
import subprocess
import sys

KERNEL = """
from otlearn.kernels.jit import kernel

def double(x):
    return 2 * x

double.__module__ = "otlearn.kernels"
print(kernel()(double)(21))
"""


def python(*arguments, **environment):
    return subprocess.run(
        [sys.executable, *arguments], env=os.environ | environment, capture_output=True, text=True, check=True
    )


def test_only_the_first_run_says_that_it_is_compiling(tmp_path):
    (script := tmp_path / "trial.py").write_text(KERNEL)
    first, second = (python(script, NUMBA_CACHE_DIR=str(tmp_path / "cache")) for _ in range(2))
    assert first.stdout == second.stdout == "42\n"
    assert "Later runs skip this step" in first.stderr
    assert second.stderr == ""


def test_a_kernel_runs_where_it_cannot_be_kept():
    ran = python("-c", KERNEL)
    assert ran.stdout == "42\n"
    assert "set NUMBA_CACHE_DIR" in ran.stderr

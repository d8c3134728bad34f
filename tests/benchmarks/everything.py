"""Every benchmark in turn, or those named: python -m tests.benchmarks.everything [NAME...]"""

import subprocess
import sys

BENCHMARKS = ("throughput", "start_up", "scale", "fairness", "coordinator", "in_process", "grading")

if __name__ == "__main__":
    for name in sys.argv[1:] or BENCHMARKS:
        print(f"\n== {name}", flush=True)
        subprocess.run([sys.executable, "-m", f"tests.benchmarks.{name}"], check=True)

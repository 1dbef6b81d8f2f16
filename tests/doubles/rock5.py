"""A folder that looks like a Rock 5's /sys and /proc under the vendor's kernel."""

from pathlib import Path

ZONES = ["soc", "bigcore0", "bigcore1", "littlecore", "center", "gpu", "npu"]
A55_MHZ = [408, 600, 816, 1008, 1200, 1416, 1608, 1800]
A76_MHZ = [*A55_MHZ, 2016, 2208, 2400]
NPU_MHZ = list(range(300, 1001, 100))
CPUFREQ = "sys/devices/system/cpu/cpufreq"
NPU = "sys/class/devfreq/fdab0000.npu"


class Rock5:
    def __init__(self, root, gigabytes=8, big_clusters=("4 5", "6 7")):
        self.root = Path(root)
        self.write("proc/device-tree/compatible", "radxa,rock-5b\0rockchip,rk3588\0")
        self.write("proc/meminfo", f"MemTotal: {int(gigabytes * 2**20 * 0.94)} kB")  # less the kernel's share
        self.write("sys/module/rknpu/version", "0.9.8")
        for cores in ("0 1 2 3", *big_clusters):
            steps = [mhz * 1000 for mhz in (A55_MHZ if cores[0] == "0" else A76_MHZ)]
            self.write(f"{CPUFREQ}/policy{cores[0]}/related_cpus", cores)
            self.write(f"{CPUFREQ}/policy{cores[0]}/scaling_available_frequencies", *steps)
            self.write(f"{CPUFREQ}/policy{cores[0]}/scaling_max_freq", steps[-1])
        self.write(f"{NPU}/available_frequencies", *(mhz * 10**6 for mhz in NPU_MHZ))
        self.write(f"{NPU}/max_freq", NPU_MHZ[-1] * 10**6)
        for number, zone in enumerate(ZONES):
            self.write(f"sys/class/thermal/thermal_zone{number}/type", f"{zone}-thermal")
            self.heat(45, number)

    def write(self, name, *values):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(".draft")
        draft.write_text(" ".join(map(str, values)) + "\n")
        draft.replace(path)

    def heat(self, celsius, zone=2):
        self.write(f"sys/class/thermal/thermal_zone{zone}/temp", int(celsius * 1000))

    def caps(self):
        return caps_mhz(self.root)


def caps_mhz(root):
    """Of each cluster, then of the NPU."""
    clusters = sorted(Path(root, CPUFREQ).glob("*/scaling_max_freq"))
    return [*(_number(path) // 1000 for path in clusters), _number(Path(root, NPU, "max_freq")) // 10**6]


def _number(path):
    while not (text := path.read_text()):  # unlike sysfs, a plain file is empty while it is written
        pass
    return int(text)

"""Naming the machine that a figure was measured on."""

import platform
import re
from pathlib import Path

import torch


def device_name(device: str = "cpu") -> str:
    if device == "cuda":
        return torch.cuda.get_device_name()
    listing = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", listing.read_text()) if listing.exists() else None
    return (
        f"{named[1] if named else platform.machine()} ({torch.backends.cpu.get_cpu_capability()})"
    )

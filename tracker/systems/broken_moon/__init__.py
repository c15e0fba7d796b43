"""Under the Broken Moon, by Brandon Blackmoor. docs/broken-moon.md gives each rule's standing."""

from tracker.systems.broken_moon.system import BrokenMoon

SYSTEM = BrokenMoon

"""Villains & Vigilantes, by Jeff Dee and Jack Herman. docs/vnv.md gives each rule's standing."""

from tracker.systems.vnv.system import VillainsAndVigilantes

SYSTEM = VillainsAndVigilantes

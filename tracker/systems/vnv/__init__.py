"""Villains & Vigilantes, by Jeff Dee and Jack Herman. docs/vnv.md gives each rule's standing."""

"""Under the Broken Moon, by Brandon Blackmoor. docs/broken-moon.md gives each rule's standing."""

"""The method `sasa-gradient`, which builds on the inputs and transforms of `sasa`."""
